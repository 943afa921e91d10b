// The calls that bind resources and give the GPU work. The bytes that a draw uses are inferred from
// its arguments, whose vertex range is often looser than the real use.
#include "trace/reader.hpp"

namespace d3dfp::trace {
namespace {

constexpr u32 per_instance = 0x80000000, instanced = 0x40000000, frequency_count = 0x3FFFFFFF;

// Those from D3DDMAPSAMPLER on follow the 16 pixel stages.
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

// A slot out of range is a call that the runtime refuses.
template <class Slots>
auto& slot(Slots& slots, u32 index) {
  if (index >= slots.size()) {
    throw Malformed("its stream, stage or target number is out of range");
  }
  return slots[index];
}

}  // namespace

void Reader::on_bind(const Invocation& invocation) {
  const std::string_view method = invocation.call.method;
  const Fields& arguments = invocation.arguments;
  const auto named = [&](std::string_view name) { return at(arguments.address(name)); };
  if (method == "SetRenderTarget") {
    slot(bound_.targets, arguments.number32("RenderTargetIndex")) = named("pRenderTarget");
  } else if (method == "SetDepthStencilSurface") {
    bound_.depth_surface = named("pNewZStencil");
  } else if (is_recording_state_) {
    return;  // a state block takes the rest instead
  } else if (method == "SetTexture") {
    slot(bound_.textures, texture_slot(arguments)) = named("pTexture").object;
  } else if (method == "SetIndices") {
    bound_.indices = named("pIndexData").object;
  } else if (method == "SetStreamSource") {
    Stream& stream = slot(bound_.streams, arguments.number32("StreamNumber"));
    stream.buffer = named("pStreamData").object;
    stream.offset = arguments.number32("OffsetInBytes");
    stream.stride = std::min(arguments.number32("Stride"), d3d9::max_pitch);
  } else if (method == "SetStreamSourceFreq") {
    constexpr Named kinds[] = {{"INDEXEDDATA", instanced}, {"INSTANCEDATA", per_instance}};
    slot(bound_.streams, arguments.number32("StreamNumber")).frequency =
        arguments.number32("Setting", {kinds, "D3DSTREAMSOURCE_"});
  } else if (method == "SetFVF") {
    bound_.declared_streams = parse_value(arguments.text("FVF")) == 0 ? bound_.declared_streams : 1;
  } else {
    const auto declared = declarations_.find(arguments.address("pDecl"));
    bound_.declared_streams = declared == declarations_.end() ? ~0U : declared->second;
  }
}

void Reader::on_create_declaration(const Invocation& invocation) {
  const u32 streams = read_declared_streams(invocation.arguments);
  declarations_[invocation.arguments.address("ppDecl")] = streams == 0 ? ~0U : streams;
}

void Reader::on_state_block(const Invocation& invocation) {
  is_recording_state_ = invocation.call.method == "BeginStateBlock";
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

void Reader::draw_streams(i64 first_vertex, i64 vertex_count, bool is_indexed) {
  const u32 leading = bound_.streams[0].frequency;
  const i64 instances = is_indexed && (leading & instanced) != 0 ? leading & frequency_count : 1;
  for (size_t index = 0; index < bound_.streams.size(); ++index) {
    const Stream& stream = bound_.streams[index];
    if (!stream.buffer || (bound_.declared_streams >> index & 1U) == 0) {
      continue;
    }
    const bool steps_by_instance = (stream.frequency & per_instance) != 0;
    const i64 divider = std::max(stream.frequency & frequency_count, 1U);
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
  if (method == "DrawPrimitive") {
    draw_streams(arguments.number32("StartVertex"), read_element_count(arguments, "PrimitiveCount"),
                 false);
  } else if (method == "DrawIndexedPrimitive") {
    const i64 first_index = arguments.number32("startIndex");
    const i64 index_count = read_element_count(arguments, "primCount");
    draw_streams(arguments.number("BaseVertexIndex") + arguments.number32("MinVertexIndex"),
                 arguments.number32("NumVertices"), true);
    const i64 index_bytes =
        bound_.indices && bound_.indices->resource.format == d3d9::index32 ? 4 : 2;
    draw_bytes(bound_.indices, first_index * index_bytes,
               (first_index + index_count) * index_bytes);
  } else {
    // A draw from the caller's memory unbinds what it stands in for.
    bound_.streams[0].buffer = nullptr;
    if (method == "DrawIndexedPrimitiveUP") {
      bound_.indices = nullptr;
    }
  }
  for (const ObjectPointer& texture : bound_.textures) {
    use(texture);
  }
  for (const Referent& target : bound_.targets) {
    use(target.object);
  }
  use(bound_.depth_surface.object);
}

void Reader::on_fill(const Invocation& invocation) {
  const Fields& arguments = invocation.arguments;
  if (invocation.call.method == "StretchRect") {
    use(at(arguments.address("pSourceSurface")).object);
    use(at(arguments.address("pDestSurface")).object);
  } else if (invocation.call.method == "ColorFill") {
    use(at(arguments.address("pSurface")).object);
  } else {
    const std::string_view flags = arguments.text("Flags");
    const auto clears = [flags](std::string_view what) {
      return flags.find(what) != std::string_view::npos;
    };
    for (const Referent& target : bound_.targets) {
      use(clears("TARGET") ? target.object : nullptr);
    }
    use(clears("ZBUFFER") || clears("STENCIL") ? bound_.depth_surface.object : nullptr);
  }
}

// A query that has answered proves that the GPU is past the point where it was issued.
void Reader::on_query(const Invocation& invocation) {
  if (invocation.call.method == "Issue") {
    queries_[invocation.self] = serial();
  } else if (const auto issued = queries_.find(invocation.self);
             issued != queries_.end() && invocation.hresult == d3d9::hresult::ok) {
    finish_through(issued->second);
  }
}

void Reader::on_present(const Invocation& /*invocation*/) { end_frame(); }

}  // namespace d3dfp::trace
