// The live devices of a trace, each with its own state, and which of them owns what.
#pragma once

#include <set>

#include "readers/apitrace/inputs.hpp"

namespace d3dfp::trace {

struct SwapChainState {
  d3d9::Resource back_buffer{};
  std::array<ObjectPointer, 4> buffers;
};

struct DeviceState {
  TimelinePointer timeline = std::make_shared<d3d9::Timeline>();
  bool has_software_vertex_processing = false;

  Inputs inputs;
  std::array<Referent, 4> targets;
  Referent depth_surface;
  std::optional<StateBlock> recording;

  SwapChainState own_swap_chain;
  ObjectPointer own_depth_surface;

  void reset_bindings() {
    inputs = {};
    targets = {Referent{own_swap_chain.buffers[0]}};
    depth_surface = {own_depth_surface};
  }
};

class Devices {
 public:
  // A device that the trace creates. The caller has removed any earlier one at this address.
  DeviceState& add(u64 address) { return add(address, true); }

  // The device at this address. A dump of part of a trace may never show it being created.
  DeviceState& at(u64 address);

  // The device that owns a swap chain, query or state block. If the dump does not show the object
  // being created, the object is older than the dump, so the oldest live device is assumed.
  DeviceState& owner_of(u64 address);

  // `address` now stands for something that the device at `owner` owns.
  void adopt(u64 address, u64 owner);
  // `address` is another interface of whatever is at `known_address`.
  void add_alias(u64 address, u64 known_address);
  void disown(u64 address);

  // Forgets the device at this address, with all that it owns, and returns its last state.
  std::optional<DeviceState> remove(u64 address);

  template <class Visit>
  void for_each(Visit visit) {
    for (auto& [age, device] : by_age_) {
      visit(device.state);
    }
  }

 private:
  // Sorts devices oldest first: by whether the dump shows their creation, and then in the order in
  // which they were seen.
  using Age = std::pair<bool, i64>;
  struct Entry {
    DeviceState state;
    std::set<u64> addresses;
  };
  using Entries = std::map<Age, Entry>;
  struct Owner {
    Entries::iterator device;
    bool is_device_itself;
  };

  DeviceState& add(u64 address, bool is_created_in_dump);
  void assign(u64 address, Owner owner);

  Entries by_age_;
  std::unordered_map<u64, Owner> by_address_;
  DeviceState stand_in_;  // the owner while no device is known
  i64 added_count_ = 0;
};

}  // namespace d3dfp::trace
