"""Puts big code on a cluster's volume during `up`, before the Jobs that need it are made, and looks for pinned code."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import pulumi

from trainstack.deploy.kubernetes import ClusterAccess
from trainstack.k8s.live.stopped import PastRuns
from trainstack.ops.state import LiveError
from trainstack.ops.upload import Upload
from trainstack.ops.volume_session import VolumeSession
from trainstack.plan.code.listing import CodeError, size_text
from trainstack.plan.code.packed import Code
from trainstack.plan.context import StackContext
from trainstack.resources import StoredCode
from trainstack.runtime.code import not_kept, stem_of

_REPORT_SECONDS = 2


class Uploads:
    """Sends each code once. It is no resource, so Pulumi's state holds nothing of it."""

    def __init__(
        self,
        context: StackContext,
        access: ClusterAccess,
        namespace: pulumi.Input[str] | None,
        volume: object,
    ) -> None:
        """`volume` is the volume's entry in a pod."""
        self._context = context
        self._way = pulumi.Output.all(*access.way, namespace, volume)
        self._started: dict[str, asyncio.Future[None]] = {}

    def before(
        self,
        job: pulumi.Input[dict[str, Any]],
        stored: StoredCode,
        past: pulumi.Input[PastRuns],
        needed: pulumi.Input[Any],
        component: pulumi.Resource,
    ) -> pulumi.Output[None]:
        """Return an Output that resolves once a Job or its ConfigMap can find its code. Those in `needed` are made first."""

        # Not through `apply`, which would make the Job's spec as secret as the kubeconfig.
        async def wait() -> None:
            known = await pulumi.Output.all(job, past, needed).future()
            if not known:  # `pulumi up --target` leaves it out
                return
            manifest, runs, resources = known
            is_new = not (
                runs.has(manifest) if manifest["kind"] == "Job" else runs.mount(manifest["metadata"]["name"])
            )
            # A run may have failed for lack of its code.
            if not (is_new or (stored.code and runs.has_failed(manifest))):
                return
            await pulumi.Output.all(*(resource.urn for resource in resources)).future()
            if stored.path not in self._started:
                work = (
                    self._upload(stored.code, stored.path, component)
                    if stored.code
                    else self._find(stored.path)
                )
                self._started[stored.path] = asyncio.ensure_future(work)
            try:
                await self._started[stored.path]
            except (LiveError, CodeError) as error:
                if not stored.code:  # the launcher looks too
                    pulumi.warn(f"cannot tell whether the pinned code is on the volume: {error}")
                    return
                subject = "it " if isinstance(error, CodeError) else ""
                message = f"cannot put the code of {stored.code.folder} on the volume: {subject}{error}"
                if is_new:
                    raise pulumi.RunError(message) from None
                pulumi.warn(message)

        return pulumi.Output.from_input(wait())

    async def _find(self, path: str) -> None:
        way = await self._way.future() or ()

        def is_kept() -> bool:
            with self._connection(*way)("find_code", stem_of(path)) as session:
                return bool(session.reply()["kept"])

        if not await asyncio.to_thread(is_kept):
            raise pulumi.RunError(not_kept(stem_of(path)))

    async def _upload(self, code: Code, path: str, component: pulumi.Resource) -> None:
        way = await self._way.future() or ()
        loop, size, said = asyncio.get_running_loop(), size_text(code.size), float("-inf")
        say = partial(pulumi.log.info, resource=component, ephemeral=True)

        def report(part: float) -> None:
            nonlocal said
            if time.monotonic() - said > _REPORT_SECONDS:
                said = time.monotonic()
                loop.call_soon_threadsafe(say, f"putting {size} of code on the volume: {part:.0%}")

        say(f"putting {size} of code on the volume")
        upload = Upload(code, path, report)
        await asyncio.to_thread(lambda: upload.through(self._connection(*way)))
        pulumi.info(
            f"the code is on the volume: sent {size_text(upload.sent_bytes)} for its {size}", component
        )

    def _connection(
        self,
        kubeconfig: str | None,
        context: str | None,
        namespace: str,
        volume: dict[str, Any],
    ) -> Callable[..., AbstractContextManager[VolumeSession]]:
        from trainstack.k8s.live.api import Api
        from trainstack.k8s.live.kubeconfig import api_client
        from trainstack.k8s.live.volume_pod import session

        api = Api(api_client(kubeconfig, context, self._context.project.root), namespace)
        return partial(session, api, self._context, volume)
