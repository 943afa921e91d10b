// The calls that bind resources and give the GPU work. The bytes that a draw uses are inferred from
// its arguments, whose vertex range is often looser than the real use.
#include "readers/apitrace/reader.hpp"

namespace d3dfp::trace {
namespace {

constexpr u32 per_instance = 0x80000000, instanced = 0x40000000, frequency_count = 0x3FFFFFFF;

// The index into Inputs::textures: the 16 pixel stages, then D3DDMAPSAMPLER and the vertex
// samplers.
u32 texture_slot(const Fields& arguments) {
  constexpr u32 displacement_map = 256, pixel_stages = 16;
  constexpr Named samplers[] = {{"D3DDMAPSAMPLER", 256},
                                {"D3DVERTEXTEXTURESAMPLER0", 257},
                                {"D3DVERTEXTEXTURESAMPLER1", 258},
                                {"D3DVERTEXTEXTURESAMPLER2", 259},
                                {"D3DVERTEXTEXTURESAMPLER3", 260}};
  const u32 stage = arguments.number32("Stage", {samplers, ""});
  return stage >= displacement_map ? stage - displacement_map + pixel_stages : stage;
}

// The runtime would refuse a call whose slot is out of range, so such a line is reported.
size_t checked_slot(u32 index, size_t count) {
  if (index >= count) {
    throw Malformed("its stream, stage or target number is out of range");
  }
  return index;
}

}  // namespace

void Reader::on_set_target(const Invocation& invocation) {
  const Fields& arguments = invocation.arguments;
  DeviceState& device = device_of(invocation);
  if (invocation.call.method == "SetRenderTarget") {
    device.targets[checked_slot(arguments.number32("RenderTargetIndex"), device.targets.size())] =
        at(arguments.address("pRenderTarget"));
  } else {
    device.depth_surface = at(arguments.address("pNewZStencil"));
  }
}

// While a state block is being recorded, the value goes into the block and not the device.
void Reader::on_set_input(const Invocation& invocation) {
  const std::string_view method = invocation.call.method;
  const Fields& arguments = invocation.arguments;
  DeviceState& device = device_of(invocation);
  Inputs& inputs = device.recording ? device.recording->values : device.inputs;
  StateBlock::Members unused;
  StateBlock::Members& has = device.recording ? device.recording->has : unused;
  if (method == "SetTexture") {
    const size_t slot = checked_slot(texture_slot(arguments), Inputs::texture_count);
    inputs.textures[slot] = at(arguments.address("pTexture")).object;
    has.textures[slot] = true;
  } else if (method == "SetIndices") {
    inputs.indices = at(arguments.address("pIndexData")).object;
    has.indices = true;
  } else if (method == "SetStreamSource") {
    const size_t slot = checked_slot(arguments.number32("StreamNumber"), Inputs::stream_count);
    inputs.streams[slot] = {at(arguments.address("pStreamData")).object,
                            arguments.number32("OffsetInBytes"),
                            std::min(arguments.number32("Stride"), d3d9::max_pitch)};
    has.streams[slot] = true;
  } else if (method == "SetStreamSourceFreq") {
    constexpr Named kinds[] = {{"INDEXEDDATA", instanced}, {"INSTANCEDATA", per_instance}};
    const size_t slot = checked_slot(arguments.number32("StreamNumber"), Inputs::stream_count);
    inputs.frequencies[slot] = arguments.number32("Setting", {kinds, "D3DSTREAMSOURCE_"});
    has.frequencies[slot] = true;
  } else if (method == "SetVertexDeclaration") {
    const auto declared = declarations_.find(arguments.address("pDecl"));
    inputs.declared_streams = declared == declarations_.end() ? 0 : declared->second;
    has.declaration = true;
  } else if (method == "SetFVF" && parse_value(arguments.text("FVF")) != 0) {
    inputs.declared_streams = 1;
    has.declaration = true;
  }
}

void Reader::on_create_declaration(const Invocation& invocation) {
  declarations_[invocation.arguments.address("ppDecl")] =
      read_declared_streams(invocation.arguments);
}

void Reader::on_state_block(const Invocation& invocation) {
  const std::string_view method = invocation.call.method;
  const Fields& arguments = invocation.arguments;
  DeviceState& device = device_of(invocation);
  const auto known = state_blocks_.find(invocation.self);
  const auto keep = [&](const StateBlock& block) {
    const u64 address = arguments.address("ppSB");
    state_blocks_[address] = block;
    devices_.adopt(address, invocation.self);
  };
  if (method == "BeginStateBlock") {
    device.recording.emplace();
  } else if (method == "EndStateBlock" && device.recording) {
    const StateBlock recorded = *device.recording;
    device.recording.reset();
    keep(recorded);
  } else if (method == "CreateStateBlock") {
    constexpr u32 all = 1, vertex_state = 3;
    constexpr Named types[] = {{"ALL", all}, {"PIXELSTATE", 2}, {"VERTEXSTATE", vertex_state}};
    const u32 type = arguments.number32("Type", {types, "D3DSBT_"});
    StateBlock block;
    if (type == all || type == vertex_state) {
      block.has.frequencies.set();
      block.has.declaration = true;
    }
    if (type == all) {
      block.has.streams.set();
      block.has.textures.set();
      block.has.indices = true;
    }
    block.capture(device.inputs);
    keep(block);
  } else if (method == "Capture" && known != state_blocks_.end()) {
    known->second.capture(device.inputs);
  } else if (method == "Apply" && known != state_blocks_.end()) {
    known->second.apply(device.inputs);
  } else if (method == "Apply") {
    device.inputs = {};  // a block from before the dump began may change any of them
  }
}

void Reader::use(const ObjectPointer& object) {
  if (object && object->is_alive) {
    draw(*object);
  }
}

void Reader::draw_bytes(const ObjectPointer& object, i64 begin, i64 end) {
  if (object && object->is_alive) {
    draw(*object, {begin, 0, 0, end, 1, 1});
  }
}

void Reader::draw_streams(const Inputs& inputs, i64 first_vertex, i64 vertex_count,
                          bool is_indexed) {
  const u32 leading = inputs.frequencies[0];
  const i64 instances = is_indexed && (leading & instanced) != 0 ? leading & frequency_count : 1;
  for (size_t index = 0; index < inputs.streams.size(); ++index) {
    const Inputs::Stream& stream = inputs.streams[index];
    const u32 frequency = inputs.frequencies[index];
    // With no declaration known, a later stream is taken to be read unless it is locked.
    const bool is_read = inputs.declared_streams != 0
                             ? (inputs.declared_streams >> index & 1U) != 0
                             : index == 0 || (stream.buffer && stream.buffer->held.empty());
    if (!stream.buffer || !is_read) {
      continue;
    }
    const bool steps_by_instance = (frequency & per_instance) != 0;
    const i64 divider = std::max(frequency & frequency_count, 1U);
    const i64 first = steps_by_instance ? 0 : first_vertex;
    const i64 count = steps_by_instance ? (instances + divider - 1) / divider : vertex_count;
    const i64 begin = stream.offset + (first * stream.stride);
    // A stride of 0 reads one vertex, of which we know only the first byte.
    draw_bytes(stream.buffer, begin,
               begin + std::max<i64>(count * stream.stride, count > 0 ? 1 : 0));
  }
}

void Reader::on_draw(const Invocation& invocation) {
  const std::string_view method = invocation.call.method;
  const Fields& arguments = invocation.arguments;
  DeviceState& device = device_of(invocation);
  if (method == "DrawPrimitive") {
    draw_streams(device.inputs, arguments.number32("StartVertex"),
                 read_element_count(arguments, "PrimitiveCount"), false);
  } else if (method == "DrawIndexedPrimitive") {
    const i64 first_index = arguments.number32("startIndex");
    const i64 index_count = read_element_count(arguments, "primCount");
    draw_streams(device.inputs,
                 arguments.number("BaseVertexIndex") + arguments.number32("MinVertexIndex"),
                 arguments.number32("NumVertices"), true);
    const i64 index_bytes =
        device.inputs.indices && device.inputs.indices->resource.format == d3d9::index32 ? 4 : 2;
    draw_bytes(device.inputs.indices, first_index * index_bytes,
               (first_index + index_count) * index_bytes);
  } else {
    // A Draw...UP call unbinds the buffers that its user pointers replace.
    device.inputs.streams[0].buffer = nullptr;
    if (method == "DrawIndexedPrimitiveUP") {
      device.inputs.indices = nullptr;
    }
  }
  for (const ObjectPointer& texture : device.inputs.textures) {
    use(texture);
  }
  for (const Referent& target : device.targets) {
    use(target.object);
  }
  use(device.depth_surface.object);
}

void Reader::on_clear(const Invocation& invocation) {
  constexpr u32 colour = 0x1, depth = 0x2, stencil = 0x4;
  constexpr Named parts[] = {{"TARGET", colour}, {"ZBUFFER", depth}, {"STENCIL", stencil}};
  const u32 cleared = invocation.arguments.number32("Flags", {parts, "D3DCLEAR_"});
  const DeviceState& device = device_of(invocation);
  for (const Referent& target : device.targets) {
    use((cleared & colour) != 0 ? target.object : nullptr);
  }
  use((cleared & (depth | stencil)) != 0 ? device.depth_surface.object : nullptr);
}

void Reader::on_blit(const Invocation& invocation) {
  for (const std::string_view name : {"pSurface", "pSourceSurface", "pDestSurface"}) {
    if (invocation.arguments.find(name)) {
      use(at(invocation.arguments.address(name)).object);
    }
  }
}

void Reader::on_create_query(const Invocation& invocation) {
  const u64 address = invocation.arguments.address("ppQuery");
  queries_.erase(address);
  devices_.adopt(address, invocation.self);
}

// When GetData succeeds, the GPU has finished all the work submitted before the query was issued.
void Reader::on_query(const Invocation& invocation) {
  if (invocation.call.method == "Issue") {
    queries_[invocation.self] = serial();
  } else if (const auto issued = queries_.find(invocation.self);
             issued != queries_.end() && invocation.hresult == d3d9::hresult::ok) {
    device_of(invocation).timeline->finish_through(issued->second);
  }
}

}  // namespace d3dfp::trace
