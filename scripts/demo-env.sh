# Source this at the top of the checkout. It points this shell's `pulumi` and `trainstack` at a file backend
# inside the checkout, so that no account is needed and your own Pulumi login is left alone.
. .venv/bin/activate
mkdir -p .trainstack/demo
export PULUMI_BACKEND_URL="file://$PWD/.trainstack/demo"
export PULUMI_HOME="$PWD/.trainstack/demo/home"
export PULUMI_CONFIG_PASSPHRASE=
export PULUMI_SKIP_UPDATE_CHECK=true
