// Reads the text of `apitrace dump` for a Direct3D 9 program. Its memory use depends on the number
// of live objects, not on the length of the trace.
#pragma once

#include "readers/apitrace/arguments.hpp"
#include "readers/apitrace/devices.hpp"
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
  void follow(const Call& call);
  void count_call(const Call& call);
  void leave_out(const Call& call, std::string_view cause);

  // resource_calls.cpp
  void on_create(const Invocation& invocation);
  void on_get_subresource(const Invocation& invocation);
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
  void compare_results(Object& object, const Invocation& invocation, u32 ours);

  // device_calls.cpp
  void on_set_target(const Invocation& invocation);
  void on_set_input(const Invocation& invocation);
  void on_create_declaration(const Invocation& invocation);
  void on_state_block(const Invocation& invocation);
  void on_draw(const Invocation& invocation);
  void on_clear(const Invocation& invocation);
  void on_blit(const Invocation& invocation);
  void on_create_query(const Invocation& invocation);
  void on_query(const Invocation& invocation);
  void draw_bytes(const ObjectPointer& object, i64 begin, i64 end);
  void draw_streams(const Inputs& inputs, i64 first_vertex, i64 vertex_count, bool is_indexed);
  void use(const ObjectPointer& object);

  // swap_chain_calls.cpp
  void on_create_device(const Invocation& invocation);
  void on_reset(const Invocation& invocation);
  void on_create_swap_chain(const Invocation& invocation);
  void on_get_swap_chain(const Invocation& invocation);
  void on_get_back_buffer(const Invocation& invocation);
  void on_present(const Invocation& invocation);
  // The device that the call is made on, or that owns the object that it is made on.
  DeviceState& device_of(const Invocation& invocation);
  void renew_own_surfaces(DeviceState& device, const std::optional<SwapChain>& chain);
  void retire_own_surfaces(const DeviceState& device);
  void retire_buffers(const SwapChainState& chain);
  // These do nothing if the address is not that of a device, or of an extra swap chain.
  void end_device(u64 address);
  void end_extra_swap_chain(u64 address);

  Devices devices_;
  std::unordered_map<u64, StateBlock> state_blocks_;
  std::map<u64, SwapChainState> extra_swap_chains_;
  std::unordered_map<u64, u32> declarations_;  // the streams that each reads
  std::unordered_map<u64, i64> queries_;       // the serial of the call that issued each

  std::string unfinished_line_, plain_line_;
  i64 line_number_ = 0;
};

}  // namespace d3dfp::trace
