config:
  trainstack:experiment:
    team: vision
    jobs:
      train: {command: python train.py --data mnist --steps 5000, gpus: 1}
