outputs:
  kubeconfig: null
  namespace: null
  notebook_token: null
  notebook_url: null
  pools: {}
  runs:
    evaluate/e52a7a0e:
      after: [prepare, train]
      checkpoint_dir: /project/.trainstack/volume/lab/ecosystem/checkpoints/evaluate/e52a7a0e
      data_dir: /project/.trainstack/volume/data
      job: evaluate
      log_dir: /project/.trainstack/volume/lab/ecosystem/logs/evaluate/e52a7a0e
      objects: [evaluate-51c54155b5]
      output_dir: /project/.trainstack/volume/lab/ecosystem/output/evaluate/e52a7a0e
      params: {}
      protected: true
      run: e52a7a0e
      state_dir: /project/.trainstack/volume/lab/ecosystem/runs/evaluate/e52a7a0e
    prepare/8157143d:
      after: []
      checkpoint_dir: /project/.trainstack/volume/lab/ecosystem/checkpoints/prepare/8157143d
      data_dir: /project/.trainstack/volume/data
      job: prepare
      log_dir: /project/.trainstack/volume/lab/ecosystem/logs/prepare/8157143d
      objects: [prepare-5dae10a9df]
      output_dir: /project/.trainstack/volume/lab/ecosystem/output/prepare/8157143d
      params: {}
      protected: true
      run: 8157143d
      state_dir: /project/.trainstack/volume/lab/ecosystem/runs/prepare/8157143d
    train/1fbe7e74:
      after: [prepare]
      checkpoint_dir: /project/.trainstack/volume/lab/ecosystem/checkpoints/train/1fbe7e74
      data_dir: /project/.trainstack/volume/data
      job: train
      log_dir: /project/.trainstack/volume/lab/ecosystem/logs/train/1fbe7e74
      objects: [train-acc0fabaa5]
      output_dir: /project/.trainstack/volume/lab/ecosystem/output/train/1fbe7e74
      params: {}
      protected: true
      run: 1fbe7e74
      state_dir: /project/.trainstack/volume/lab/ecosystem/runs/train/1fbe7e74
  storage: {path: /project/.trainstack/volume}
  target:
    cluster: {}
    format: 1
    name: experiment
    project: lab
    stack: ecosystem
    storage: {}
    volume: null
  tensorboard_password: null
  tensorboard_url: http://127.0.0.1:6006/
resources:
  pulumi-python:dynamic/trainstack:Process::evaluate-51c54155b5:
    dependsOn: ['TrainingJob$pulumi-python:dynamic/trainstack:Process::prepare-5dae10a9df', 'TrainingJob$pulumi-python:dynamic/trainstack:Process::train-acc0fabaa5']
    inputs:
      __provider: '[secret]'
      folder: /project/.trainstack/processes/ecosystem-322b80e0/evaluate-51c54155b5
      order:
        JSON:
          after: {prepare/8157143d: prepare-5dae10a9df, train/1fbe7e74: train-acc0fabaa5}
          maxParallel: null
      process:
        JSON:
          kind: Run
          name: evaluate-51c54155b5
          spec:
            cwd: /project
            job: evaluate
            retries: 0
            roles:
            - count: 1
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/ecosystem/checkpoints/evaluate/e52a7a0e, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: evaluate, TRAINSTACK_JOBS_PREPARE_CHECKPOINT_DIR: /project/.trainstack/volume/lab/ecosystem/checkpoints/prepare/8157143d, TRAINSTACK_JOBS_PREPARE_LOG_DIR: /project/.trainstack/volume/lab/ecosystem/logs/prepare/8157143d, TRAINSTACK_JOBS_PREPARE_OUTPUT_DIR: /project/.trainstack/volume/lab/ecosystem/output/prepare/8157143d, TRAINSTACK_JOBS_PREPARE_RUNS: 8157143d, TRAINSTACK_JOBS_TRAIN_CHECKPOINT_DIR: /project/.trainstack/volume/lab/ecosystem/checkpoints/train/1fbe7e74, TRAINSTACK_JOBS_TRAIN_LOG_DIR: /project/.trainstack/volume/lab/ecosystem/logs/train/1fbe7e74, TRAINSTACK_JOBS_TRAIN_OUTPUT_DIR: /project/.trainstack/volume/lab/ecosystem/output/train/1fbe7e74, TRAINSTACK_JOBS_TRAIN_RUNS: 1fbe7e74, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/ecosystem/logs/evaluate/e52a7a0e, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/ecosystem/output/evaluate/e52a7a0e, TRAINSTACK_PARAMS: '{}', TRAINSTACK_ROLE: worker, TRAINSTACK_RUN: e52a7a0e}
              launch:
                archive: /project/.trainstack/volume/lab/ecosystem/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, evaluate.py, --model-dir, /project/.trainstack/volume/lab/ecosystem/output/train/1fbe7e74, --data, /project/.trainstack/volume/lab/ecosystem/output/prepare/8157143d]
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: e52a7a0ec118df79
                folders: [/project/.trainstack/volume/lab/ecosystem/logs/evaluate/e52a7a0e, /project/.trainstack/volume/lab/ecosystem/checkpoints/evaluate/e52a7a0e, /project/.trainstack/volume/lab/ecosystem/output/evaluate/e52a7a0e]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: worker
                roles:
                - [worker, 1]
                scratch: /project/.trainstack/volume/lab/ecosystem/runs/evaluate/e52a7a0e/work/e52a7a0ec118df79
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/ecosystem/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/ecosystem/runs/evaluate/e52a7a0e
                strategy: single
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            run: evaluate/e52a7a0e
            secrets: []
            timeout: null
      secrets: '{}'
    parent: Experiment$TrainingJob::experiment-evaluate
    secretOutputs: [secrets]
  pulumi-python:dynamic/trainstack:Process::prepare-5dae10a9df:
    inputs:
      __provider: '[secret]'
      folder: /project/.trainstack/processes/ecosystem-322b80e0/prepare-5dae10a9df
      order: '{"after": {}, "maxParallel": null}'
      process:
        JSON:
          kind: Run
          name: prepare-5dae10a9df
          spec:
            cwd: /project
            job: prepare
            retries: 0
            roles:
            - count: 1
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/ecosystem/checkpoints/prepare/8157143d, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: prepare, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/ecosystem/logs/prepare/8157143d, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/ecosystem/output/prepare/8157143d, TRAINSTACK_PARAMS: '{}', TRAINSTACK_ROLE: worker, TRAINSTACK_RUN: 8157143d}
              launch:
                archive: /project/.trainstack/volume/lab/ecosystem/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, prepare.py, --source, sample]
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: 8157143dd159983b
                folders: [/project/.trainstack/volume/lab/ecosystem/logs/prepare/8157143d, /project/.trainstack/volume/lab/ecosystem/checkpoints/prepare/8157143d, /project/.trainstack/volume/lab/ecosystem/output/prepare/8157143d]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: worker
                roles:
                - [worker, 1]
                scratch: /project/.trainstack/volume/lab/ecosystem/runs/prepare/8157143d/work/8157143dd159983b
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/ecosystem/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/ecosystem/runs/prepare/8157143d
                strategy: single
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            run: prepare/8157143d
            secrets: []
            timeout: null
      secrets: '{}'
    parent: Experiment$TrainingJob::experiment-prepare
    secretOutputs: [secrets]
  pulumi-python:dynamic/trainstack:Process::tensorboard-57643adb03:
    inputs:
      __provider: '[secret]'
      folder: /project/.trainstack/processes/ecosystem-322b80e0/tensorboard-57643adb03
      order: '{}'
      process:
        JSON:
          kind: Server
          name: tensorboard-57643adb03
          spec:
            arguments: [--host=127.0.0.1, --logdir=/project/.trainstack/volume/lab/ecosystem/checkpoints, --reload_interval=1, --reload_multifile=true, --window_title=ecosystem]
            module: tensorboard.main
      secrets: '{}'
    parent: Experiment$TensorBoard::experiment-tensorboard
    secretOutputs: [secrets]
  pulumi-python:dynamic/trainstack:Process::train-acc0fabaa5:
    dependsOn: ['TrainingJob$pulumi-python:dynamic/trainstack:Process::prepare-5dae10a9df']
    inputs:
      __provider: '[secret]'
      folder: /project/.trainstack/processes/ecosystem-322b80e0/train-acc0fabaa5
      order: '{"after": {"prepare/8157143d": "prepare-5dae10a9df"}, "maxParallel": null}'
      process:
        JSON:
          kind: Run
          name: train-acc0fabaa5
          spec:
            cwd: /project
            job: train
            retries: 0
            roles:
            - count: 2
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/ecosystem/checkpoints/train/1fbe7e74, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: train, TRAINSTACK_JOBS_PREPARE_CHECKPOINT_DIR: /project/.trainstack/volume/lab/ecosystem/checkpoints/prepare/8157143d, TRAINSTACK_JOBS_PREPARE_LOG_DIR: /project/.trainstack/volume/lab/ecosystem/logs/prepare/8157143d, TRAINSTACK_JOBS_PREPARE_OUTPUT_DIR: /project/.trainstack/volume/lab/ecosystem/output/prepare/8157143d, TRAINSTACK_JOBS_PREPARE_RUNS: 8157143d, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/ecosystem/logs/train/1fbe7e74, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/ecosystem/output/train/1fbe7e74, TRAINSTACK_PARAMS: '{}', TRAINSTACK_ROLE: worker, TRAINSTACK_RUN: 1fbe7e74}
              launch:
                archive: /project/.trainstack/volume/lab/ecosystem/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, train.py, --steps, '400', --data, /project/.trainstack/volume/lab/ecosystem/output/prepare/8157143d, --log-dir, /project/.trainstack/volume/lab/ecosystem/checkpoints/train/1fbe7e74, --job_name, worker, --task_index, "\0index\0", --worker_hosts, "\0worker_hosts\0", --ps_hosts, "\0ps_hosts\0"]
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: 1fbe7e742c319e48
                folders: [/project/.trainstack/volume/lab/ecosystem/logs/train/1fbe7e74, /project/.trainstack/volume/lab/ecosystem/checkpoints/train/1fbe7e74, /project/.trainstack/volume/lab/ecosystem/output/train/1fbe7e74]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: worker
                roles:
                - [worker, 2]
                - [ps, 1]
                scratch: /project/.trainstack/volume/lab/ecosystem/runs/train/1fbe7e74/work/1fbe7e742c319e48
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/ecosystem/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/ecosystem/runs/train/1fbe7e74
                strategy: parameter-server
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            - count: 1
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/ecosystem/checkpoints/train/1fbe7e74, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: train, TRAINSTACK_JOBS_PREPARE_CHECKPOINT_DIR: /project/.trainstack/volume/lab/ecosystem/checkpoints/prepare/8157143d, TRAINSTACK_JOBS_PREPARE_LOG_DIR: /project/.trainstack/volume/lab/ecosystem/logs/prepare/8157143d, TRAINSTACK_JOBS_PREPARE_OUTPUT_DIR: /project/.trainstack/volume/lab/ecosystem/output/prepare/8157143d, TRAINSTACK_JOBS_PREPARE_RUNS: 8157143d, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/ecosystem/logs/train/1fbe7e74, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/ecosystem/output/train/1fbe7e74, TRAINSTACK_PARAMS: '{}', TRAINSTACK_ROLE: ps, TRAINSTACK_RUN: 1fbe7e74}
              launch:
                archive: /project/.trainstack/volume/lab/ecosystem/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, train.py, --steps, '400', --data, /project/.trainstack/volume/lab/ecosystem/output/prepare/8157143d, --log-dir, /project/.trainstack/volume/lab/ecosystem/checkpoints/train/1fbe7e74, --job_name, ps, --task_index, "\0index\0", --worker_hosts, "\0worker_hosts\0", --ps_hosts, "\0ps_hosts\0"]
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: 1fbe7e742c319e48
                folders: [/project/.trainstack/volume/lab/ecosystem/logs/train/1fbe7e74, /project/.trainstack/volume/lab/ecosystem/checkpoints/train/1fbe7e74, /project/.trainstack/volume/lab/ecosystem/output/train/1fbe7e74]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: ps
                roles:
                - [worker, 2]
                - [ps, 1]
                scratch: /project/.trainstack/volume/lab/ecosystem/runs/train/1fbe7e74/work/1fbe7e742c319e48
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/ecosystem/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/ecosystem/runs/train/1fbe7e74
                strategy: parameter-server
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            run: train/1fbe7e74
            secrets: []
            timeout: null
      secrets: '{}'
    parent: Experiment$TrainingJob::experiment-train
    secretOutputs: [secrets]
  pulumi:pulumi:Stack::lab-ecosystem: {}
  trainstack:index:Experiment::experiment: {parent: 'pulumi:pulumi:Stack::lab-ecosystem'}
  trainstack:index:NfsVolume::experiment-volume: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
  trainstack:index:TensorBoard::experiment-tensorboard: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
  trainstack:index:TrainingJob::experiment-evaluate: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
  trainstack:index:TrainingJob::experiment-prepare: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
  trainstack:index:TrainingJob::experiment-train: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
