"""A script that knows nothing of trainstack: it reads TF_CONFIG, and its servers never return."""

import json
import os
import socket
import sys
import time

config = json.loads(os.environ["TF_CONFIG"])
role, index = config["task"]["type"], config["task"]["index"]
print(json.dumps(config), flush=True)


def address(text):
    host, port = text.split(":")
    return host, int(port)


if role != "chief":
    server = socket.create_server(("", address(config["cluster"][role][index])[1]))
    while True:
        server.accept()[0].close()

for peer in config["cluster"]["worker"] + config["cluster"]["ps"]:
    while socket.socket().connect_ex(address(peer)):
        time.sleep(0.1)
if sys.argv[1:] == ["crash"]:
    sys.exit("the chief has a bug")
if sys.argv[1:] == ["hog"]:
    hoard = b"x" * 2**30
