name: placement review
description: Say which Kubernetes workloads a change breaks, in one comment on its pull request.
branding:
  icon: server
  color: blue

inputs:
  paths:
    description: The files and folders to review. Spaces and line breaks part them, quotes group, and nothing is expanded.
    default: .
  plan:
    description: A file with what "terraform show -json" or "tofu show -json" prints for a plan.
    default: ""
  args:
    description: Further arguments of "placement review", such as --pull. They are split as the paths are.
    default: ""
  base:
    description: The revision to compare with, or "none". By default it is the base of the pull request, the merge group or the push.
    default: ""
  working-directory:
    description: The folder in the checkout that the command runs in.
    default: .
  token:
    description: The token that comments. If it is empty or cannot write, the report is only in the job's summary.
    default: ${{ github.token }}
  name:
    description: Tells apart the comments of several reviews. By default the workflow, the job, its matrix, the paths and the plan do.
    default: ""

outputs:
  exit-code:
    description: 0 if the review passed, 1 if the change breaks something, and 2 if it could not be reviewed.
    value: ${{ steps.review.outputs.exit-code }}
  report:
    description: The path of the report in Markdown.
    value: ${{ steps.review.outputs.report }}

# Inputs reach the scripts only as variables, so that no text in one is ever run.
runs:
  using: composite
  steps:
    - name: Identify the sources of placement
      id: sources
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/identify"

    - name: Restore placement
      id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.sources.outputs.command }}
        key: ${{ steps.sources.outputs.key }}

    # A Go that is there fetches the release that it needs, and stays the job's Go.
    - name: Install Go
      if: steps.cache.outputs.cache-hit != 'true' && steps.sources.outputs.has-go != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: false

    - name: Build placement
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        COMMAND: ${{ steps.sources.outputs.command }}
        GOTOOLCHAIN: auto
        GOWORK: "off"
      run: env -u GOOS -u GOARCH -u GOFLAGS go build -C "$GITHUB_ACTION_PATH/cmd/placement" -buildvcs=false -o "$COMMAND" .

    # actions/cache would save only after a job that passes.
    - name: Save placement
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.sources.outputs.command }}
        key: ${{ steps.sources.outputs.key }}

    # This step has no token, since --render runs a command from the change.
    - name: Review
      id: review
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ steps.sources.outputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASE: ${{ inputs.base }}
      run: bash "$GITHUB_ACTION_PATH/action/review"

    - name: Comment
      shell: bash
      env:
        REPORT: ${{ steps.review.outputs.report }}
        EXIT_CODE: ${{ steps.review.outputs.exit-code }}
        MATRIX: ${{ toJSON(matrix) }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_DIRECTORY: ${{ inputs.working-directory }}
      run: |
        bash "$GITHUB_ACTION_PATH/action/comment" ||
          echo "::warning title=placement::No comment was written, so see the job's summary. To comment, the token needs pull-requests: write, which it lacks on a pull request from a fork."

    - name: Fail as the review did
      shell: bash
      env:
        EXIT_CODE: ${{ steps.review.outputs.exit-code }}
      run: exit "$EXIT_CODE"
