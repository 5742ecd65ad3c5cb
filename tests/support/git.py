"""Scratch git repositories."""

import subprocess


def git(folder, *arguments):
    settings = [
        "user.name=test",
        "user.email=test@example.com",
        "commit.gpgsign=false",
        "protocol.file.allow=always",
    ]
    command = ["git", *(word for setting in settings for word in ("-c", setting)), *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(folder):
    """Commits all that is there, in a new repository if need be."""
    if not (folder / ".git").exists():
        git(folder, "init", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message=change")
    return git(folder, "rev-parse", "HEAD")
