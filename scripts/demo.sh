#!/bin/sh
# `make demo` and `make demo-stop`.
set -e
. scripts/demo-env.sh
# The local target needs no provider plugin.
export PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true

# Pulumi writes a salt to stacks/Pulumi.quickstart.yaml. Making the stack from a folder of its own keeps that
# file out of the checkout's stacks/.
cp Pulumi.yaml .trainstack/demo/
(cd .trainstack/demo && pulumi stack select --create --non-interactive quickstart >/dev/null)
config=.trainstack/demo/stacks/Pulumi.quickstart.yaml
pulumi stack select quickstart

if [ "${1-}" = stop ]; then
    pulumi destroy --yes --skip-preview --config-file "$config"
    echo "Stopped. The logs, checkpoints and model are still in .trainstack/volume."
    exit
fi

pulumi up --yes --skip-preview --refresh --suppress-outputs --config-file "$config"
trainstack wait
echo
echo "TensorBoard: $(pulumi stack output tensorboard_url)"
echo "To stop it:  make demo-stop"
echo
echo "$ trainstack runs"
trainstack runs
