name: pawl
description: Gate a repository against unsafe code, secrets, hidden text, prompt injection and tampered dependencies.
branding:
  icon: shield
  color: gray-dark

inputs:
  strict:
    description: Honour exceptions for exact paths only, and build without a cache. For releases.
    default: "false"
  cache:
    description: Keep the built program in the Actions cache, for runs on the default branch. A pull request always builds it.
    default: "true"
  fail-on:
    description: The mildest finding that fails the job (error, warning or never).
    default: error
  label:
    description: The label by which a maintainer accepts a pull request's new exceptions.
    default: pawl-accept
  only:
    description: Run only these families or rules, separated by commas.
    default: ""
  pedantic:
    description: Also give advice that has no path to harm.
    default: "false"
  config:
    description: A configuration file to read in place of .pawl.toml.
    default: ""
  policy:
    description: A shared policy file, which the repository can loosen only as it permits.
    default: ""
  osv-db:
    description: A folder of OSV exports, to check for known vulnerabilities.
    default: ""
  check-packages:
    description: On a pull request, ask the registries about each new direct dependency.
    default: "false"
  upload-sarif:
    description: Upload the findings of the whole tree to code scanning.
    default: "true"
  category:
    description: The name that keeps this scan apart from others in code scanning.
    default: pawl
  working-directory:
    description: Where the repository is checked out.
    default: .
  token:
    description: Fetches missing commits, checks who gave the label, and uploads SARIF.
    default: ${{ github.token }}

outputs:
  status:
    description: pawl's exit status (0 passed, 1 findings, 2 could not scan).
    value: ${{ steps.scan.outputs.status }}
  sarif:
    description: The path of the SARIF report of the whole tree.
    value: ${{ steps.scan.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Name this version of pawl
      id: source
      shell: bash
      env:
        # Code under review can write the cache of its own pull request, branch or merge queue.
        # A restore unpacks to any path, so checking the binary afterwards would come too late.
        PAWL_CACHE: >-
          ${{ inputs.cache == 'true' && inputs.strict != 'true'
          && contains(fromJSON('["push", "schedule", "workflow_dispatch"]'), github.event_name)
          && github.ref == format('refs/heads/{0}', github.event.repository.default_branch) }}
      run: bash "$GITHUB_ACTION_PATH/cmd/internal/action/build.sh" name

    - name: Restore pawl
      id: cache
      if: steps.source.outputs.cache == 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.source.outputs.folder }}
        key: ${{ steps.source.outputs.key }}

    - name: Set up Go
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version: stable
        cache: false

    - name: Build pawl
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        PAWL_FOLDER: ${{ steps.source.outputs.folder }}
      run: bash "$GITHUB_ACTION_PATH/cmd/internal/action/build.sh" build

    # Saved before the scan, since a failed job saves no cache at its end.
    - name: Save pawl
      if: steps.source.outputs.cache == 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.source.outputs.folder }}
        key: ${{ steps.source.outputs.key }}

    - name: Scan
      id: scan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PAWL_FOLDER: ${{ steps.source.outputs.folder }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_LABEL: ${{ inputs.label }}
        INPUT_ONLY: ${{ inputs.only }}
        INPUT_PEDANTIC: ${{ inputs.pedantic }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_OSV_DB: ${{ inputs.osv-db }}
        INPUT_CHECK_PACKAGES: ${{ inputs.check-packages }}
        INPUT_CATEGORY: ${{ inputs.category }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: '"$PAWL_FOLDER/action"'

    - name: Upload SARIF
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.scan.outputs.sarif != '' }}
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.scan.outputs.sarif }}
        checkout_path: ${{ steps.scan.outputs.root }}
        token: ${{ inputs.token }}
