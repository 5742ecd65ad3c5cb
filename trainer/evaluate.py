"""Score the model that train.py exported on held-out images: python evaluate.py --help."""

import json

import tensorflow as tf

import devices
import inputs
import options
import results
from errors import TrainerError, run_command


def main() -> None:
    chosen = options.evaluation()
    devices.claim_gpus()
    if not all((chosen.model_dir / name).exists() for name in (results.METRICS, results.MODEL)):
        raise TrainerError(
            f"{chosen.model_dir} holds no model; give the output folder of a finished train.py"
        )
    step = json.loads((chosen.model_dir / results.METRICS).read_bytes())["step"]
    model = tf.saved_model.load(str(chosen.model_dir / results.MODEL))
    data = inputs.load(chosen.data, chosen.data_dir)

    signature = model.signatures["serving_default"]
    shape = signature.structured_input_signature[1]["images"].shape.as_list()[1:]
    classes = signature.structured_outputs["logits"].shape[-1]
    if (shape, classes) != (data.shape, len(data.classes)):
        raise TrainerError(
            f"the model is for {classes} classes of shape {shape}, but {chosen.data} has {len(data.classes)} "
            f"of shape {data.shape}; give the --data that it was trained on"
        )

    examiner = results.Examiner(
        lambda images: model.serve(images)["logits"], data.held_out(chosen.batch_size)
    )
    score = examiner.examine()
    assert score  # nothing asked it to give up
    results.Board(chosen.log_dir).write("eval", step, **score._asdict())
    results.conclude(chosen.output_dir, step, score)


if __name__ == "__main__":
    run_command(main)
