"""Writing the text of `apitrace dump`, and reading it back."""

import io

from d3dfootprint import d3d9

DEVICE = "0xa0"
DYNAMIC = "D3DUSAGE_WRITEONLY | D3DUSAGE_DYNAMIC"


def presentation(flags="0x0"):
    return (
        "&{BackBufferWidth = 640, BackBufferHeight = 480, BackBufferFormat = D3DFMT_X8R8G8B8, "
        "MultiSampleType = D3DMULTISAMPLE_NONE, EnableAutoDepthStencil = TRUE, "
        f"AutoDepthStencilFormat = D3DFMT_D24S8, Flags = {flags}}}"
    )


class Trace:
    """Calls on one device."""

    def __init__(self, address=DEVICE, lines=None):
        self.address, self.lines = address, [] if lines is None else lines

    def on_device(self, address):
        """Writes another device's calls into the same dump."""
        return Trace(address, self.lines)

    def text(self):
        return "".join(f"{number} {line}\n" for number, line in enumerate(self.lines))

    def call(self, interface, method, this, result="D3D_OK", **arguments):
        """Returns the call's number."""
        listed = "".join(f", {name} = {value}" for name, value in arguments.items())
        self.lines.append(f"IDirect3D{interface}9::{method}(this = {this}{listed}) = {result}")
        return len(self.lines) - 1

    def device(self, method, **arguments):
        return self.call("Device", method, self.address, **arguments)

    def create_device(self, flags="0x0", behaviour="D3DCREATE_HARDWARE_VERTEXPROCESSING"):
        self.call(
            "",
            "CreateDevice",
            "0x90",
            BehaviorFlags=behaviour,
            pPresentationParameters=presentation(flags),
            ppReturnedDeviceInterface=f"&{self.address}",
        )

    def back_buffer(self, address):
        self.device(
            "GetBackBuffer", iSwapChain=0, iBackBuffer=0, Type=0, ppBackBuffer=f"&{address}"
        )

    def vertex_buffer(self, address, length=4096, usage=DYNAMIC, pool="DEFAULT"):
        self.device(
            "CreateVertexBuffer",
            Length=length,
            Usage=usage,
            FVF="0x0",
            Pool=f"D3DPOOL_{pool}",
            ppVertexBuffer=f"&{address}",
            pSharedHandle="NULL",
        )

    def texture(
        self, address, pool="MANAGED", format="A8R8G8B8", usage="0x0", side=64, handle="NULL"
    ):
        self.device(
            "CreateTexture",
            Width=side,
            Height=side,
            Levels=0,
            Usage=usage,
            Format=f"D3DFMT_{format}",
            Pool=f"D3DPOOL_{pool}",
            ppTexture=f"&{address}",
            pSharedHandle=handle,
        )

    def lock(self, address, offset=0, size=0, flags="0x0", interface="VertexBuffer"):
        return self.call(
            interface,
            "Lock",
            address,
            OffsetToLock=offset,
            SizeToLock=size,
            ppbData=f"&{0x5000 + offset:#x}",
            Flags=flags,
        )

    def write(self, address, *arguments, interface="VertexBuffer"):
        number = self.lock(address, *arguments, interface=interface)
        self.call(interface, "Unlock", address)
        return number

    def lock_rect(self, address, pitch, level=None, flags="0x0", rect="NULL", result="D3D_OK"):
        which = {} if level is None else {"Level": level}
        locked = f"&{{Pitch = {pitch}, pBits = 0x7000}}"
        return self.call(
            "Texture" if which else "Surface",
            "LockRect",
            address,
            result,
            **which,
            pLockedRect=locked,
            pRect=rect,
            Flags=flags,
        )

    def unlock_rect(self, address, level=None, result="D3D_OK"):
        which = {} if level is None else {"Level": level}
        return self.call("Texture" if which else "Surface", "UnlockRect", address, result, **which)

    def write_rect(self, address, pitch, level=None, flags="0x0"):
        number = self.lock_rect(address, pitch, level, flags)
        self.unlock_rect(address, level)
        return number

    def stream(self, address, number=0, stride=32):
        self.device(
            "SetStreamSource",
            StreamNumber=number,
            pStreamData=address,
            OffsetInBytes=0,
            Stride=stride,
        )

    def draw(self, first_vertex=0, triangles=1):
        return self.device(
            "DrawPrimitive",
            PrimitiveType="D3DPT_TRIANGLELIST",
            StartVertex=first_vertex,
            PrimitiveCount=triangles,
        )

    def present(self):
        self.device(
            "Present",
            pSourceRect="NULL",
            pDestRect="NULL",
            hDestWindowOverride="NULL",
            pDirtyRegion="NULL",
        )


def read(trace, **options):
    text = trace.text() if isinstance(trace, Trace) else trace
    return d3d9.read_dump(io.BytesIO(text.encode() if isinstance(text, str) else text), **options)


def found(trace, **options):
    report = read(trace, **options)
    assert report["problems"] == []
    return sorted((each["call"], each["rule"]) for each in report["findings"])


def ring_buffer(frames, draws_a_frame=3, slots=4):
    """Appends with NOOVERWRITE, and starts again with DISCARD."""
    trace = Trace()
    trace.create_device()
    trace.vertex_buffer("0xb0", 96 * slots)
    trace.stream("0xb0")
    for draw in range(frames * draws_a_frame):
        slot = draw % slots
        trace.write("0xb0", 96 * slot, 96, "D3DLOCK_NOOVERWRITE" if slot else "D3DLOCK_DISCARD")
        trace.draw(3 * slot)
        if (draw + 1) % draws_a_frame == 0:
            trace.present()
    return trace
