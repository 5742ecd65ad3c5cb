outputs:
  kubeconfig: null
  namespace: null
  notebook_token: null
  notebook_url: null
  pools: {}
  runs:
    train/f36c8610:
      after: []
      checkpoint_dir: /project/.trainstack/volume/lab/quickstart/checkpoints/train/f36c8610
      data_dir: /project/.trainstack/volume/data
      job: train
      log_dir: /project/.trainstack/volume/lab/quickstart/logs/train/f36c8610
      metric: {goal: max, name: eval/accuracy}
      objects: [train-83c9118060]
      output_dir: /project/.trainstack/volume/lab/quickstart/output/train/f36c8610
      params: {lr: 0.04}
      protected: true
      run: f36c8610
      state_dir: /project/.trainstack/volume/lab/quickstart/runs/train/f36c8610
  storage: {path: /project/.trainstack/volume}
  target:
    cluster: {}
    format: 1
    name: experiment
    project: lab
    stack: quickstart
    storage: {}
    volume: null
  tensorboard_password: null
  tensorboard_url: http://127.0.0.1:6006/
resources:
  pulumi-python:dynamic/trainstack:Process::tensorboard-b76a0629db:
    inputs:
      __provider: '[secret]'
      folder: /project/.trainstack/processes/quickstart-62c02ed9/tensorboard-b76a0629db
      order: '{}'
      process:
        JSON:
          kind: Server
          name: tensorboard-b76a0629db
          spec:
            arguments: [--host=127.0.0.1, --logdir=/project/.trainstack/volume/lab/quickstart/logs, --reload_interval=1, --reload_multifile=true, --window_title=quickstart]
            module: tensorboard.main
      secrets: '{}'
    parent: Experiment$TensorBoard::experiment-tensorboard
    secretOutputs: [secrets]
  pulumi-python:dynamic/trainstack:Process::train-83c9118060:
    inputs:
      __provider: '[secret]'
      folder: /project/.trainstack/processes/quickstart-62c02ed9/train-83c9118060
      order: '{"after": {}, "maxParallel": null}'
      process:
        JSON:
          kind: Run
          name: train-83c9118060
          spec:
            cwd: /project
            job: train
            retries: 0
            roles:
            - count: 1
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/quickstart/checkpoints/train/f36c8610, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: train, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/quickstart/logs/train/f36c8610, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/quickstart/output/train/f36c8610, TRAINSTACK_PARAMS: '{"lr": 0.04}', TRAINSTACK_PARAMS_LR: '0.04', TRAINSTACK_ROLE: worker, TRAINSTACK_RUN: f36c8610}
              launch:
                archive: /project/.trainstack/volume/lab/quickstart/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, train.py, --steps, '600', --lr, '0.04']
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: f36c86106d22f28d
                folders: [/project/.trainstack/volume/lab/quickstart/logs/train/f36c8610, /project/.trainstack/volume/lab/quickstart/checkpoints/train/f36c8610, /project/.trainstack/volume/lab/quickstart/output/train/f36c8610]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: worker
                roles:
                - [worker, 1]
                scratch: /project/.trainstack/volume/lab/quickstart/runs/train/f36c8610/work/f36c86106d22f28d
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/quickstart/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/quickstart/runs/train/f36c8610
                strategy: single
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            run: train/f36c8610
            secrets: []
            timeout: null
      secrets: '{}'
    parent: Experiment$TrainingJob::experiment-train
    secretOutputs: [secrets]
  pulumi:pulumi:Stack::lab-quickstart: {}
  trainstack:index:Experiment::experiment: {parent: 'pulumi:pulumi:Stack::lab-quickstart'}
  trainstack:index:NfsVolume::experiment-volume: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
  trainstack:index:TensorBoard::experiment-tensorboard: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
  trainstack:index:TrainingJob::experiment-train: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
