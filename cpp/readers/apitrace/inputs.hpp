// What a draw reads, and the state blocks that save and restore it.
#pragma once

#include <array>
#include <bitset>

#include "readers/apitrace/objects.hpp"

namespace d3dfp::trace {

struct Inputs {
  static constexpr size_t stream_count = 16;
  // 16 pixel stages, the displacement map and 4 vertex samplers.
  static constexpr size_t texture_count = 21;

  struct Stream {
    ObjectPointer buffer;
    i64 offset = 0, stride = 0;
  };
  std::array<Stream, stream_count> streams;
  std::array<u32, stream_count> frequencies{};
  std::array<ObjectPointer, texture_count> textures;
  ObjectPointer indices;
  u32 declared_streams = 0;  // a bit for each; 0 where the trace does not say
};

// A saved subset of the inputs. `has` says which ones it includes.
struct StateBlock {
  struct Members {
    std::bitset<Inputs::stream_count> streams, frequencies;
    std::bitset<Inputs::texture_count> textures;
    bool indices = false, declaration = false;
  };
  Members has;
  Inputs values;

  void capture(const Inputs& current) { copy(current, values); }
  void apply(Inputs& current) const { copy(values, current); }

 private:
  void copy(const Inputs& from, Inputs& to) const {
    for (size_t at = 0; at < Inputs::stream_count; ++at) {
      to.streams[at] = (has.streams[at] ? from : to).streams[at];
      to.frequencies[at] = (has.frequencies[at] ? from : to).frequencies[at];
    }
    for (size_t at = 0; at < Inputs::texture_count; ++at) {
      to.textures[at] = (has.textures[at] ? from : to).textures[at];
    }
    to.indices = (has.indices ? from : to).indices;
    to.declared_streams = (has.declaration ? from : to).declared_streams;
  }
};

}  // namespace d3dfp::trace
