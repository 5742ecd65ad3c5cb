# On each pull request: `trainstack check`, `trainstack diff` as one comment, and `pulumi preview` for the stacks
# that it touches. Previews start once the repository has the variable PULUMI_BACKEND_URL.
name: Preview

on: pull_request

permissions: {}

concurrency:
  group: preview-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash
    working-directory: . # the folder of Pulumi.yaml

jobs:
  # Runs the branch's code, so it has no secrets and cannot write. A fork gets this job alone.
  diff:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    outputs:
      comment: ${{ steps.diff.outputs.comment }}
      stacks: ${{ steps.diff.outputs.stacks }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2 # the merge of the pull request, and the base that is its first parent
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: Install
        run: |
          python -m venv .venv
          if [ -f requirements-trainstack.txt ]; then
            .venv/bin/pip install --quiet -r requirements-trainstack.txt
          elif [ -f requirements.txt ]; then
            .venv/bin/pip install --quiet -r requirements.txt
          else
            .venv/bin/pip install --quiet -c constraints.txt .
          fi
          echo "$PWD/.venv/bin" >>"$GITHUB_PATH"
      - name: Diff
        id: diff
        env:
          # Set this variable to `true` to fail on a destructive change.
          STRICT: ${{ vars.TRAINSTACK_FAIL_ON_DESTRUCTIVE }}
        run: |
          status=0 flags=()
          if [ "$STRICT" = true ]; then flags=(--fail-on-destructive); fi
          trainstack diff --base HEAD^1 --markdown "${flags[@]}" >"$RUNNER_TEMP/comment.md" || status=$?
          test -s "$RUNNER_TEMP/comment.md"
          cat "$RUNNER_TEMP/comment.md" >>"$GITHUB_STEP_SUMMARY"
          echo "comment=$(gzip <"$RUNNER_TEMP/comment.md" | base64 | tr -d '\n')" >>"$GITHUB_OUTPUT"
          trainstack diff --base HEAD^1 --json >"$RUNNER_TEMP/diff.json" || status=$?
          stacks=$(jq -c '[.stacks[] | select(.status != "deleted" and .status != "broken").name]' "$RUNNER_TEMP/diff.json")
          echo "stacks=$stacks" >>"$GITHUB_OUTPUT"
          exit "$status"
      - name: Check
        if: ${{ !cancelled() && steps.diff.outcome != 'skipped' }}
        run: trainstack check

  # Can write, so it runs none of the branch's code.
  comment:
    needs: diff
    if: >-
      !cancelled() && needs.diff.outputs.comment
      && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - name: Comment
        working-directory: ${{ runner.temp }}
        env:
          GH_TOKEN: ${{ github.token }}
          COMMENT: ${{ needs.diff.outputs.comment }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          base64 --decode <<<"$COMMENT" | gunzip >comment.md
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours='.user.login == "github-actions[bot]" and (.body | startswith("<!-- trainstack-diff -->"))'
          id=$(gh api --paginate "$issues/$NUMBER/comments" | jq -s "first(.[][] | select($ours).id)")
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@comment.md
          elif ! grep -q '^### No stack changes' comment.md; then
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@comment.md
          fi

  # Runs the branch's code with credentials, which forks and Dependabot are not given.
  preview:
    needs: diff
    if: >-
      !cancelled() && vars.PULUMI_BACKEND_URL && needs.diff.outputs.stacks && needs.diff.outputs.stacks != '[]'
      && github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read # a login by OIDC also needs `id-token: write`
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: pulumi/actions@v7 # with no command, it only installs the CLI
      - name: Install
        run: |
          python -m venv .venv
          if [ -f requirements-trainstack.txt ]; then
            .venv/bin/pip install --quiet -r requirements-trainstack.txt
          elif [ -f requirements.txt ]; then
            .venv/bin/pip install --quiet -r requirements.txt
          else
            .venv/bin/pip install --quiet -c constraints.txt '.[train,gke,eks,aks]'
          fi
      # Log in to your cloud here, if the stacks or their state are in one.
      - name: Preview
        env:
          STACKS: ${{ needs.diff.outputs.stacks }}
          PULUMI_BACKEND_URL: ${{ vars.PULUMI_BACKEND_URL }}
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
          KUBECONFIG_CONTENT: ${{ secrets.KUBECONFIG }}
        run: |
          if [ -n "$KUBECONFIG_CONTENT" ]; then
            export KUBECONFIG="$RUNNER_TEMP/kubeconfig"
            (umask 077 && printf '%s\n' "$KUBECONFIG_CONTENT" >"$KUBECONFIG")
          fi
          preview() (
            if ! said=$(pulumi stack select --non-interactive --stack="$1" 2>&1); then
              [[ $said == *"no stack named"* ]] || { echo "$said" && exit 1; }
              # A new stack has no state. An empty backend stands in, so that the shared one stays as it is.
              empty=$(mktemp -d "$RUNNER_TEMP/state.XXXXXX") || exit 1
              export PULUMI_BACKEND_URL="file://$empty"
              pulumi stack init --non-interactive --stack="$1" || exit 1
            fi
            pulumi preview --non-interactive --diff --stack="$1"
          )
          status=0
          mapfile -d '' stacks < <(jq -j '.[] + "\u0000"' <<<"$STACKS")
          for stack in "${stacks[@]}"; do
            printf '::group::%q\n' "$stack"
            failed=
            preview "$stack" 2>&1 | tee "$RUNNER_TEMP/preview.txt" || failed=yes
            echo ::endgroup::
            if [ -z "$failed" ]; then continue; fi
            status=1
            if grep -qF 'protectRunning` refuses' "$RUNNER_TEMP/preview.txt"; then
              printf '::error::protectRunning would refuse to update %q; its preview names the runs and the ways on\n' "$stack"
            else
              printf '::error::The preview of %q failed\n' "$stack"
            fi
          done
          exit "$status"
