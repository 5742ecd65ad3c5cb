# docker build -t trainer trainer
# docker build -t trainer --build-arg HOROVOD=1 trainer
#
# CUDA and cuDNN come from pip, in the versions that this TensorFlow asks for. Some official GPU images hold
# others, and then train on the CPU.
FROM python:3.11-slim-bookworm

ARG TENSORFLOW=2.22.0
ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore
RUN pip install "tensorflow[and-cuda]==${TENSORFLOW}" "tensorboard==${TENSORFLOW%.*}.*" \
    && pip install --no-deps mlxtend==0.25.0 \
    && find /usr/local/lib/python3.11/site-packages/nvidia -type d -name lib > /etc/ld.so.conf.d/pip-cuda.conf \
    && ldconfig

ARG HOROVOD=0
COPY build_horovod.py /opt/trainer/
RUN if [ "$HOROVOD" = 1 ]; then \
        apt-get update \
        && apt-get install -y --no-install-recommends cmake g++ make \
        && pip install cloudpickle psutil pyyaml wheel \
        && python /opt/trainer/build_horovod.py 0.28.1 \
        && apt-get purge -y --auto-remove cmake g++ make \
        && rm -rf /var/lib/apt/lists/*; \
    fi

# The driver is the node's. GKE mounts it under /usr/local/nvidia; elsewhere the container toolkit adds it.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64 \
    PATH=$PATH:/usr/local/nvidia/bin

COPY *.py /opt/trainer/
WORKDIR /opt/trainer
USER 1000:1000
# The code's folder is read-only, so a run outside trainstack writes here.
ENV TRAINSTACK_LOG_DIR=/tmp/run/logs \
    TRAINSTACK_CHECKPOINT_DIR=/tmp/run/checkpoints \
    TRAINSTACK_OUTPUT_DIR=/tmp/run/output \
    TRAINSTACK_DATA_DIR=/tmp/run/data
CMD ["python", "train.py"]
