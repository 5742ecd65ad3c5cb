config:
  trainstack:experiment:
    team: speech
    jobs:
      train: {command: python train.py --data mnist --steps 5000, gpus: 1}
