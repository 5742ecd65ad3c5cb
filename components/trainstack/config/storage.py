"""The volume that holds data, logs, checkpoints and output."""

from typing import Literal

from pydantic import Field

from trainstack.config.values import AbsolutePath, Count, Model, ObjectName, Size, Text, Word

StorageKind = Literal["nfs", "filestore", "efs", "azure-files", "claim", "storage-class", "host-path"]


class StorageConfig(Model):
    """The volume that holds data, logs, checkpoints and output."""

    kind: StorageKind | None = Field(
        default=None, description="Needed on a cluster. Without it, `local` keeps the files in a folder."
    )
    server: Word | None = Field(default=None, description="`nfs`: the server's address.")
    path: Text | None = Field(
        default=None,
        description="`nfs`: the export. `host-path`: a folder on the node. "
        "On `local`: a folder, `.trainstack/volume` by default.",
    )
    inline: bool = Field(default=False, description="`nfs`: mount it in each pod, with no PersistentVolume.")
    mount_options: list[Word] = Field(default=[], description="NFS options, such as `nfsvers=4.1`.")
    claim: ObjectName | None = Field(default=None, description="`claim`: an existing claim's name.")
    storage_class: ObjectName | None = Field(
        default=None, description="`storage-class`: a class that offers ReadWriteMany."
    )
    size: Size | None = Field(
        default=None, description="100Gi for a claim by default, and the least that is sold for a share."
    )
    tier: Word | None = Field(
        default=None,
        description="`filestore`: BASIC_HDD (the default), BASIC_SSD, ZONAL or REGIONAL. "
        "`azure-files`: LRS (the default) or ZRS.",
    )
    zone: Word | None = Field(default=None, description="`filestore`: its zone; the cluster's by default.")
    uid: Count = Field(default=1000, ge=0, lt=2**31, description="The user that pods run as.")
    gid: Count = Field(default=1000, ge=0, lt=2**31, description="The group that pods run as.")
    groups: list[Count] = Field(default=[], description="Further groups of that user.")
    mount_path: AbsolutePath = Field(default="/mnt/trainstack", description="Where pods see the volume.")
