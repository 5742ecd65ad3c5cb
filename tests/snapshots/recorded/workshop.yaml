outputs:
  kubeconfig: null
  namespace: null
  notebook_token: null
  notebook_url: null
  pools: {}
  runs:
    alone/4458e570:
      after: []
      checkpoint_dir: /project/.trainstack/volume/lab/workshop/checkpoints/alone/4458e570
      data_dir: /project/.trainstack/volume/data
      job: alone
      log_dir: /project/.trainstack/volume/lab/workshop/logs/alone/4458e570
      objects: [alone-e30bc8f784]
      output_dir: /project/.trainstack/volume/lab/workshop/output/alone/4458e570
      params: {}
      protected: true
      run: 4458e570
      state_dir: /project/.trainstack/volume/lab/workshop/runs/alone/4458e570
    horovod/c01c54e5:
      after: [two-servers]
      checkpoint_dir: /project/.trainstack/volume/lab/workshop/checkpoints/horovod/c01c54e5
      data_dir: /project/.trainstack/volume/data
      job: horovod
      log_dir: /project/.trainstack/volume/lab/workshop/logs/horovod/c01c54e5
      objects: [horovod-56c15fe696]
      output_dir: /project/.trainstack/volume/lab/workshop/output/horovod/c01c54e5
      params: {}
      protected: true
      run: c01c54e5
      state_dir: /project/.trainstack/volume/lab/workshop/runs/horovod/c01c54e5
    one-server/9665db48:
      after: [alone]
      checkpoint_dir: /project/.trainstack/volume/lab/workshop/checkpoints/one-server/9665db48
      data_dir: /project/.trainstack/volume/data
      job: one-server
      log_dir: /project/.trainstack/volume/lab/workshop/logs/one-server/9665db48
      objects: [one-server-014f0221de]
      output_dir: /project/.trainstack/volume/lab/workshop/output/one-server/9665db48
      params: {}
      protected: true
      run: 9665db48
      state_dir: /project/.trainstack/volume/lab/workshop/runs/one-server/9665db48
    two-servers/f0abc105:
      after: [one-server]
      checkpoint_dir: /project/.trainstack/volume/lab/workshop/checkpoints/two-servers/f0abc105
      data_dir: /project/.trainstack/volume/data
      job: two-servers
      log_dir: /project/.trainstack/volume/lab/workshop/logs/two-servers/f0abc105
      objects: [two-servers-8af82a6866]
      output_dir: /project/.trainstack/volume/lab/workshop/output/two-servers/f0abc105
      params: {}
      protected: true
      run: f0abc105
      state_dir: /project/.trainstack/volume/lab/workshop/runs/two-servers/f0abc105
  storage: {path: /project/.trainstack/volume}
  target:
    cluster: {}
    format: 1
    name: experiment
    project: lab
    stack: workshop
    storage: {}
    volume: null
  tensorboard_password: null
  tensorboard_url: http://127.0.0.1:6006/
resources:
  pulumi-python:dynamic/trainstack:Process::alone-e30bc8f784:
    inputs:
      __provider: '[secret]'
      folder: /project/.trainstack/processes/workshop-1424d307/alone-e30bc8f784
      order: '{"after": {}, "maxParallel": null}'
      process:
        JSON:
          kind: Run
          name: alone-e30bc8f784
          spec:
            cwd: /project
            job: alone
            retries: 0
            roles:
            - count: 1
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/alone/4458e570, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: alone, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/alone/4458e570, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/alone/4458e570, TRAINSTACK_PARAMS: '{}', TRAINSTACK_ROLE: worker, TRAINSTACK_RUN: 4458e570}
              launch:
                archive: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, train.py, --steps, '400']
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: 4458e570a1ad67ee
                folders: [/project/.trainstack/volume/lab/workshop/logs/alone/4458e570, /project/.trainstack/volume/lab/workshop/checkpoints/alone/4458e570, /project/.trainstack/volume/lab/workshop/output/alone/4458e570]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: worker
                roles:
                - [worker, 1]
                scratch: /project/.trainstack/volume/lab/workshop/runs/alone/4458e570/work/4458e570a1ad67ee
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/workshop/runs/alone/4458e570
                strategy: single
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            run: alone/4458e570
            secrets: []
            timeout: null
      secrets: '{}'
    parent: Experiment$TrainingJob::experiment-alone
    secretOutputs: [secrets]
  pulumi-python:dynamic/trainstack:Process::horovod-56c15fe696:
    dependsOn: ['TrainingJob$pulumi-python:dynamic/trainstack:Process::two-servers-8af82a6866']
    inputs:
      __provider: '[secret]'
      folder: /project/.trainstack/processes/workshop-1424d307/horovod-56c15fe696
      order: '{"after": {"two-servers/f0abc105": "two-servers-8af82a6866"}, "maxParallel": null}'
      process:
        JSON:
          kind: Run
          name: horovod-56c15fe696
          spec:
            cwd: /project
            job: horovod
            retries: 0
            roles:
            - count: 2
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/horovod/c01c54e5, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: horovod, TRAINSTACK_JOBS_TWO_SERVERS_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/two-servers/f0abc105, TRAINSTACK_JOBS_TWO_SERVERS_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/two-servers/f0abc105, TRAINSTACK_JOBS_TWO_SERVERS_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/two-servers/f0abc105, TRAINSTACK_JOBS_TWO_SERVERS_RUNS: f0abc105, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/horovod/c01c54e5, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/horovod/c01c54e5, TRAINSTACK_PARAMS: '{}', TRAINSTACK_ROLE: worker, TRAINSTACK_RUN: c01c54e5}
              launch:
                archive: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, train.py, --steps, '400']
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: c01c54e546c6562b
                folders: [/project/.trainstack/volume/lab/workshop/logs/horovod/c01c54e5, /project/.trainstack/volume/lab/workshop/checkpoints/horovod/c01c54e5, /project/.trainstack/volume/lab/workshop/output/horovod/c01c54e5]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: worker
                roles:
                - [worker, 2]
                scratch: /project/.trainstack/volume/lab/workshop/runs/horovod/c01c54e5/work/c01c54e546c6562b
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/workshop/runs/horovod/c01c54e5
                strategy: horovod
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            run: horovod/c01c54e5
            secrets: []
            timeout: null
      secrets: '{}'
    parent: Experiment$TrainingJob::experiment-horovod
    secretOutputs: [secrets]
  pulumi-python:dynamic/trainstack:Process::one-server-014f0221de:
    dependsOn: ['TrainingJob$pulumi-python:dynamic/trainstack:Process::alone-e30bc8f784']
    inputs:
      __provider: '[secret]'
      folder: /project/.trainstack/processes/workshop-1424d307/one-server-014f0221de
      order: '{"after": {"alone/4458e570": "alone-e30bc8f784"}, "maxParallel": null}'
      process:
        JSON:
          kind: Run
          name: one-server-014f0221de
          spec:
            cwd: /project
            job: one-server
            retries: 0
            roles:
            - count: 1
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/one-server/9665db48, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: one-server, TRAINSTACK_JOBS_ALONE_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/alone/4458e570, TRAINSTACK_JOBS_ALONE_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/alone/4458e570, TRAINSTACK_JOBS_ALONE_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/alone/4458e570, TRAINSTACK_JOBS_ALONE_RUNS: 4458e570, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/one-server/9665db48, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/one-server/9665db48, TRAINSTACK_PARAMS: '{}', TRAINSTACK_ROLE: chief, TRAINSTACK_RUN: 9665db48}
              launch:
                archive: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, train.py, --steps, '400']
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: 9665db48a0f4d4a6
                folders: [/project/.trainstack/volume/lab/workshop/logs/one-server/9665db48, /project/.trainstack/volume/lab/workshop/checkpoints/one-server/9665db48, /project/.trainstack/volume/lab/workshop/output/one-server/9665db48]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: chief
                roles:
                - [chief, 1]
                - [worker, 2]
                - [ps, 1]
                scratch: /project/.trainstack/volume/lab/workshop/runs/one-server/9665db48/work/9665db48a0f4d4a6
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/workshop/runs/one-server/9665db48
                strategy: parameter-server
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            - count: 2
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/one-server/9665db48, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: one-server, TRAINSTACK_JOBS_ALONE_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/alone/4458e570, TRAINSTACK_JOBS_ALONE_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/alone/4458e570, TRAINSTACK_JOBS_ALONE_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/alone/4458e570, TRAINSTACK_JOBS_ALONE_RUNS: 4458e570, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/one-server/9665db48, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/one-server/9665db48, TRAINSTACK_PARAMS: '{}', TRAINSTACK_ROLE: worker, TRAINSTACK_RUN: 9665db48}
              launch:
                archive: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, train.py, --steps, '400']
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: 9665db48a0f4d4a6
                folders: [/project/.trainstack/volume/lab/workshop/logs/one-server/9665db48, /project/.trainstack/volume/lab/workshop/checkpoints/one-server/9665db48, /project/.trainstack/volume/lab/workshop/output/one-server/9665db48]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: worker
                roles:
                - [chief, 1]
                - [worker, 2]
                - [ps, 1]
                scratch: /project/.trainstack/volume/lab/workshop/runs/one-server/9665db48/work/9665db48a0f4d4a6
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/workshop/runs/one-server/9665db48
                strategy: parameter-server
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            - count: 1
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/one-server/9665db48, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: one-server, TRAINSTACK_JOBS_ALONE_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/alone/4458e570, TRAINSTACK_JOBS_ALONE_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/alone/4458e570, TRAINSTACK_JOBS_ALONE_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/alone/4458e570, TRAINSTACK_JOBS_ALONE_RUNS: 4458e570, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/one-server/9665db48, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/one-server/9665db48, TRAINSTACK_PARAMS: '{}', TRAINSTACK_ROLE: ps, TRAINSTACK_RUN: 9665db48}
              launch:
                archive: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, train.py, --steps, '400']
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: 9665db48a0f4d4a6
                folders: [/project/.trainstack/volume/lab/workshop/logs/one-server/9665db48, /project/.trainstack/volume/lab/workshop/checkpoints/one-server/9665db48, /project/.trainstack/volume/lab/workshop/output/one-server/9665db48]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: ps
                roles:
                - [chief, 1]
                - [worker, 2]
                - [ps, 1]
                scratch: /project/.trainstack/volume/lab/workshop/runs/one-server/9665db48/work/9665db48a0f4d4a6
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/workshop/runs/one-server/9665db48
                strategy: parameter-server
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            run: one-server/9665db48
            secrets: []
            timeout: null
      secrets: '{}'
    parent: Experiment$TrainingJob::experiment-one-server
    secretOutputs: [secrets]
  pulumi-python:dynamic/trainstack:Process::tensorboard-108940ee41:
    inputs:
      __provider: '[secret]'
      folder: /project/.trainstack/processes/workshop-1424d307/tensorboard-108940ee41
      order: '{}'
      process:
        JSON:
          kind: Server
          name: tensorboard-108940ee41
          spec:
            arguments: [--host=127.0.0.1, --logdir=/project/.trainstack/volume/lab/workshop/logs, --reload_interval=1, --reload_multifile=true, --window_title=workshop]
            module: tensorboard.main
      secrets: '{}'
    parent: Experiment$TensorBoard::experiment-tensorboard
    secretOutputs: [secrets]
  pulumi-python:dynamic/trainstack:Process::two-servers-8af82a6866:
    dependsOn: ['TrainingJob$pulumi-python:dynamic/trainstack:Process::one-server-014f0221de']
    inputs:
      __provider: '[secret]'
      folder: /project/.trainstack/processes/workshop-1424d307/two-servers-8af82a6866
      order: '{"after": {"one-server/9665db48": "one-server-014f0221de"}, "maxParallel": null}'
      process:
        JSON:
          kind: Run
          name: two-servers-8af82a6866
          spec:
            cwd: /project
            job: two-servers
            retries: 0
            roles:
            - count: 1
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/two-servers/f0abc105, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: two-servers, TRAINSTACK_JOBS_ONE_SERVER_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/one-server/9665db48, TRAINSTACK_JOBS_ONE_SERVER_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/one-server/9665db48, TRAINSTACK_JOBS_ONE_SERVER_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/one-server/9665db48, TRAINSTACK_JOBS_ONE_SERVER_RUNS: 9665db48, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/two-servers/f0abc105, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/two-servers/f0abc105, TRAINSTACK_PARAMS: '{}', TRAINSTACK_ROLE: chief, TRAINSTACK_RUN: f0abc105}
              launch:
                archive: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, train.py, --steps, '400']
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: f0abc1057aab6548
                folders: [/project/.trainstack/volume/lab/workshop/logs/two-servers/f0abc105, /project/.trainstack/volume/lab/workshop/checkpoints/two-servers/f0abc105, /project/.trainstack/volume/lab/workshop/output/two-servers/f0abc105]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: chief
                roles:
                - [chief, 1]
                - [worker, 2]
                - [ps, 2]
                scratch: /project/.trainstack/volume/lab/workshop/runs/two-servers/f0abc105/work/f0abc1057aab6548
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/workshop/runs/two-servers/f0abc105
                strategy: parameter-server
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            - count: 2
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/two-servers/f0abc105, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: two-servers, TRAINSTACK_JOBS_ONE_SERVER_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/one-server/9665db48, TRAINSTACK_JOBS_ONE_SERVER_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/one-server/9665db48, TRAINSTACK_JOBS_ONE_SERVER_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/one-server/9665db48, TRAINSTACK_JOBS_ONE_SERVER_RUNS: 9665db48, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/two-servers/f0abc105, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/two-servers/f0abc105, TRAINSTACK_PARAMS: '{}', TRAINSTACK_ROLE: worker, TRAINSTACK_RUN: f0abc105}
              launch:
                archive: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, train.py, --steps, '400']
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: f0abc1057aab6548
                folders: [/project/.trainstack/volume/lab/workshop/logs/two-servers/f0abc105, /project/.trainstack/volume/lab/workshop/checkpoints/two-servers/f0abc105, /project/.trainstack/volume/lab/workshop/output/two-servers/f0abc105]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: worker
                roles:
                - [chief, 1]
                - [worker, 2]
                - [ps, 2]
                scratch: /project/.trainstack/volume/lab/workshop/runs/two-servers/f0abc105/work/f0abc1057aab6548
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/workshop/runs/two-servers/f0abc105
                strategy: parameter-server
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            - count: 2
              env: {PYTHONUNBUFFERED: '1', TRAINSTACK_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/two-servers/f0abc105, TRAINSTACK_DATA_DIR: /project/.trainstack/volume/data, TRAINSTACK_GPUS: '0', TRAINSTACK_JOB: two-servers, TRAINSTACK_JOBS_ONE_SERVER_CHECKPOINT_DIR: /project/.trainstack/volume/lab/workshop/checkpoints/one-server/9665db48, TRAINSTACK_JOBS_ONE_SERVER_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/one-server/9665db48, TRAINSTACK_JOBS_ONE_SERVER_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/one-server/9665db48, TRAINSTACK_JOBS_ONE_SERVER_RUNS: 9665db48, TRAINSTACK_LOG_DIR: /project/.trainstack/volume/lab/workshop/logs/two-servers/f0abc105, TRAINSTACK_OUTPUT_DIR: /project/.trainstack/volume/lab/workshop/output/two-servers/f0abc105, TRAINSTACK_PARAMS: '{}', TRAINSTACK_ROLE: ps, TRAINSTACK_RUN: f0abc105}
              launch:
                archive: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                code: null
                command: [python, train.py, --steps, '400']
                data_dir: /project/.trainstack/volume/data
                env: {}
                fingerprint: f0abc1057aab6548
                folders: [/project/.trainstack/volume/lab/workshop/logs/two-servers/f0abc105, /project/.trainstack/volume/lab/workshop/checkpoints/two-servers/f0abc105, /project/.trainstack/volume/lab/workshop/output/two-servers/f0abc105]
                format: 1
                fresh: true
                grace: 60
                processes: 1
                role: ps
                roles:
                - [chief, 1]
                - [worker, 2]
                - [ps, 2]
                scratch: /project/.trainstack/volume/lab/workshop/runs/two-servers/f0abc105/work/f0abc1057aab6548
                setup: null
                shipped:
                  digest: 0a8c95b39bbda95f
                  folders: []
                  kept: /project/.trainstack/volume/lab/workshop/code/0a8c95b39bbda95f.tar.gz
                start_timeout: 900
                state_dir: /project/.trainstack/volume/lab/workshop/runs/two-servers/f0abc105
                strategy: parameter-server
                workdir: null
              resources: {gpus: 0, mebibytes: null, millicores: null}
            run: two-servers/f0abc105
            secrets: []
            timeout: null
      secrets: '{}'
    parent: Experiment$TrainingJob::experiment-two-servers
    secretOutputs: [secrets]
  pulumi:pulumi:Stack::lab-workshop: {}
  trainstack:index:Experiment::experiment: {parent: 'pulumi:pulumi:Stack::lab-workshop'}
  trainstack:index:NfsVolume::experiment-volume: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
  trainstack:index:TensorBoard::experiment-tensorboard: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
  trainstack:index:TrainingJob::experiment-alone: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
  trainstack:index:TrainingJob::experiment-horovod: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
  trainstack:index:TrainingJob::experiment-one-server: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
  trainstack:index:TrainingJob::experiment-two-servers: {parent: 'pulumi:pulumi:Stack$Experiment::experiment'}
