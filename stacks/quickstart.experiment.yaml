# A convnet on 5,000 MNIST digits, as processes on this machine.
edition: 2
jobs:
  train:
    code: trainer
    command: python train.py --steps 600 --lr {{ params.lr }}
    params: {lr: 0.04}
    metric: {name: eval/accuracy, goal: max}
