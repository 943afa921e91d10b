#include "readers/apitrace/devices.hpp"

namespace d3dfp::trace {

DeviceState& Devices::add(u64 address, bool is_created_in_dump) {
  const auto device = by_age_.try_emplace({is_created_in_dump, added_count_++}).first;
  assign(address, {device, true});
  return device->second.state;
}

void Devices::assign(u64 address, Owner owner) {
  disown(address);
  by_address_[address] = owner;
  owner.device->second.addresses.insert(address);
}

DeviceState& Devices::at(u64 address) {
  const auto known = by_address_.find(address);
  return known == by_address_.end() ? add(address, false) : known->second.device->second.state;
}

DeviceState& Devices::owner_of(u64 address) {
  if (const auto known = by_address_.find(address); known != by_address_.end()) {
    return known->second.device->second.state;
  }
  return by_age_.empty() ? stand_in_ : by_age_.begin()->second.state;
}

void Devices::adopt(u64 address, u64 owner) {
  at(owner);
  if (address != 0 && address != owner) {
    assign(address, {by_address_.at(owner).device, false});
  }
}

void Devices::add_alias(u64 address, u64 known_address) {
  if (const auto known = by_address_.find(known_address);
      known != by_address_.end() && address != 0) {
    assign(address, known->second);
  }
}

void Devices::disown(u64 address) {
  if (const auto known = by_address_.extract(address)) {
    known.mapped().device->second.addresses.erase(address);
  }
}

std::optional<DeviceState> Devices::remove(u64 address) {
  const auto known = by_address_.find(address);
  if (known == by_address_.end() || !known->second.is_device_itself) {
    return std::nullopt;
  }
  const auto device = by_age_.extract(known->second.device);
  for (const u64 owned : device.mapped().addresses) {
    by_address_.erase(owned);
  }
  return std::move(device.mapped().state);
}

}  // namespace d3dfp::trace
