// Follows the text of `apitrace dump` for a Direct3D 9 program, in memory that grows only with its
// live resources. It assumes one device at a time.
#pragma once

#include "readers/apitrace/arguments.hpp"
#include "readers/apitrace/inputs.hpp"
#include "readers/apitrace/objects.hpp"

namespace d3dfp::trace {

class Reader final : Objects {
 public:
  // Longer lines hold shader text or constants, and are cut short.
  static constexpr size_t max_line_bytes = size_t{1} << 20U;

  explicit Reader(u32 frames_in_flight) : Objects(frames_in_flight) {}

  // The next bytes, in UTF-8. They may end anywhere.
  void feed(std::string_view text);
  Report finish();

 private:
  // One call that we follow.
  struct Invocation {
    const Call& call;
    Fields arguments;
    std::string_view result;
    std::optional<u32> hresult;
    u64 self;

    [[nodiscard]] bool has_failed() const { return hresult && static_cast<i32>(*hresult) < 0; }
  };
  using Handler = void (Reader::*)(const Invocation&);
  struct Handling {
    Handler handler;
    bool sees_failures;  // otherwise a call that failed changes nothing
  };
  static const Handling* handling_of(std::string_view method);

  void read_line(std::string_view line);

  // resource_calls.cpp
  void on_create(const Invocation& invocation);
  void on_create_device(const Invocation& invocation);
  void on_create_swap_chain(const Invocation& invocation);
  void on_get_subresource(const Invocation& invocation);
  void on_get_back_buffer(const Invocation& invocation);
  void on_get_bound_surface(const Invocation& invocation);
  void on_query_interface(const Invocation& invocation);
  void on_release(const Invocation& invocation);
  void on_lock(const Invocation& invocation);
  void on_unlock(const Invocation& invocation);
  void on_add_dirty(const Invocation& invocation);
  void on_dirty_everything(const Invocation& invocation);
  void on_update_texture(const Invocation& invocation);
  void on_update_surface(const Invocation& invocation);
  void on_read_back(const Invocation& invocation);
  void on_device_context(const Invocation& invocation);
  void on_preload(const Invocation& invocation);
  void on_evict(const Invocation& invocation);

  // device_calls.cpp
  void on_set_target(const Invocation& invocation);
  void on_set_input(const Invocation& invocation);
  void on_create_declaration(const Invocation& invocation);
  void on_state_block(const Invocation& invocation);
  void on_draw(const Invocation& invocation);
  void on_clear(const Invocation& invocation);
  void on_blit(const Invocation& invocation);
  void on_query(const Invocation& invocation);
  void on_present(const Invocation& invocation);

  struct SwapChainState {
    d3d9::Resource back_buffer{};
    std::array<ObjectPointer, 4> buffers;
  };
  void reset_swap_chain(SwapChainState& chain, const d3d9::Resource& back_buffer);
  void draw_bytes(const ObjectPointer& object, i64 begin, i64 end);
  void draw_streams(i64 first_vertex, i64 vertex_count, bool is_indexed);
  void compare_results(Object& object, const Invocation& invocation, u32 ours);
  void use(const ObjectPointer& object);

  Inputs inputs_;
  std::array<Referent, 4> targets_;
  Referent depth_surface_;
  std::optional<StateBlock> recording_;
  std::unordered_map<u64, StateBlock> state_blocks_;
  bool has_software_vertex_processing_ = false;
  ObjectPointer own_depth_surface_;
  SwapChainState own_swap_chain_;
  std::unordered_map<u64, SwapChainState> extra_swap_chains_;
  std::unordered_map<u64, u32> declarations_;  // the streams that each reads
  std::unordered_map<u64, i64> queries_;       // the GPU's last use when each was issued

  std::string unfinished_line_, plain_line_;
  i64 line_number_ = 0;
};

}  // namespace d3dfp::trace
