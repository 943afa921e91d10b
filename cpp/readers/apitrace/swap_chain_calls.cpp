// The calls that create, reset, present and end devices and their swap chains.
#include "readers/apitrace/reader.hpp"

namespace d3dfp::trace {
namespace {

// The SDK and apitrace name this argument differently.
u64 swap_chain_address(const Fields& arguments) {
  return arguments.address(arguments.find("ppSwapChain") ? "ppSwapChain" : "pSwapChain");
}

}  // namespace

DeviceState& Reader::device_of(const Invocation& invocation) {
  return invocation.call.interface_name.starts_with("IDirect3DDevice9")
             ? devices_.at(invocation.self)
             : devices_.owner_of(invocation.self);
}

void Reader::retire_buffers(const SwapChainState& chain) {
  for (const ObjectPointer& buffer : chain.buffers) {
    retire(buffer);
  }
}

void Reader::retire_own_surfaces(const DeviceState& device) {
  retire_buffers(device.own_swap_chain);
  retire(device.own_depth_surface);
}

void Reader::renew_own_surfaces(DeviceState& device, const std::optional<SwapChain>& chain) {
  retire_own_surfaces(device);
  const d3d9::Resource back_buffer = chain ? chain->back_buffer : d3d9::Resource{};
  device.own_swap_chain = {back_buffer, {make(back_buffer, device.timeline)}};
  device.own_depth_surface =
      chain && chain->depth_surface ? make(*chain->depth_surface, device.timeline) : nullptr;
}

void Reader::end_device(u64 address) {
  if (const std::optional<DeviceState> device = devices_.remove(address)) {
    retire_own_surfaces(*device);
  }
}

void Reader::end_extra_swap_chain(u64 address) {
  if (const auto chain = extra_swap_chains_.extract(address)) {
    retire_buffers(chain.mapped());
  }
}

void Reader::on_create_device(const Invocation& invocation) {
  const Fields& arguments = invocation.arguments;
  const std::optional<SwapChain> chain = read_presentation(arguments);
  const bool is_software = asks_for_software_vertex_processing(arguments);
  const u64 address = arguments.address("ppReturnedDeviceInterface");
  end_device(address);
  DeviceState& device = devices_.add(address);
  device.has_software_vertex_processing = is_software;
  renew_own_surfaces(device, chain);
  device.reset_bindings();
}

// Both calls make the device's own surfaces anew, but ResetEx keeps the bindings.
void Reader::on_reset(const Invocation& invocation) {
  DeviceState& device = device_of(invocation);
  const ObjectPointer old_back_buffer = device.own_swap_chain.buffers[0];
  const ObjectPointer old_depth_surface = device.own_depth_surface;
  renew_own_surfaces(device, read_presentation(invocation.arguments));
  if (invocation.call.method == "Reset") {
    device.reset_bindings();
    return;
  }
  if (device.targets[0].object == old_back_buffer) {
    device.targets[0] = {device.own_swap_chain.buffers[0]};
  }
  if (device.depth_surface.object == old_depth_surface) {
    device.depth_surface = {device.own_depth_surface};
  }
}

void Reader::on_create_swap_chain(const Invocation& invocation) {
  if (const std::optional<SwapChain> chain = read_presentation(invocation.arguments)) {
    const u64 address = swap_chain_address(invocation.arguments);
    on_get_swap_chain(invocation);
    extra_swap_chains_[address] = {chain->back_buffer,
                                   {make(chain->back_buffer, device_of(invocation).timeline)}};
  }
}

void Reader::on_get_swap_chain(const Invocation& invocation) {
  const u64 address = swap_chain_address(invocation.arguments);
  end_extra_swap_chain(address);
  devices_.adopt(address, invocation.self);
}

void Reader::on_get_back_buffer(const Invocation& invocation) {
  DeviceState& device = device_of(invocation);
  const auto extra = extra_swap_chains_.find(invocation.self);
  SwapChainState& chain = extra == extra_swap_chains_.end() ? device.own_swap_chain : extra->second;
  const u32 index = invocation.arguments.number32("iBackBuffer");
  const u64 address = invocation.arguments.address("ppBackBuffer");
  if (index >= chain.buffers.size()) {
    forget(address);
    return;
  }
  if (!chain.buffers[index]) {
    chain.buffers[index] = make(chain.back_buffer, device.timeline);
  }
  bind_alias(address, {chain.buffers[index]});
}

void Reader::on_present(const Invocation& invocation) {
  if (invocation.hresult != d3d9::hresult::was_still_drawing) {
    present(*device_of(invocation).timeline);
  }
}

}  // namespace d3dfp::trace
