#include "readers/apitrace/objects.hpp"

#include "d3d9/explain.hpp"

namespace d3dfp::trace {

Referent Objects::at(u64 address) const {
  const auto known = referents_.find(address);
  return known == referents_.end() ? Referent{} : known->second;
}

ObjectPointer Objects::make(d3d9::Resource resource, const TimelinePointer& timeline) {
  const bool is_size_known = resource.width != 0 && resource.height != 0;
  if (!is_size_known && resource.is_target_surface()) {
    resource.width = resource.height = d3d9::max_side;
  }
  if (!can_be_created(resource, d3d9::last_shape_rule)) {
    return nullptr;
  }
  auto object = std::make_shared<Object>();
  create(*object, resource, timeline);
  object->created_by = call();
  object->is_size_known = is_size_known;
  ++report_.resources;
  if (!can_be_created(resource)) {
    report(*object, d3d9::sequence_rule::hresult_differs, d3d9::hresult::ok,
           d3d9::hresult::invalid_call);
  }
  return object;
}

void Objects::bind(u64 address, const ObjectPointer& object) {
  forget(address);
  if (object && address != 0) {
    object->address = address;
    referents_[address] = {object};
  }
}

void Objects::bind_alias(u64 address, const Referent& subresource) {
  const auto& [object, face, level, is_alias] = subresource;
  if (object && object->address == address) {
    return;  // this is the surface's own address, not an alias
  }
  forget(address);
  if (!object || !object->is_alive || address == 0 || face >= object->resource.faces() ||
      level >= object->resource.level_count()) {
    return;
  }
  // Keep only the latest address of each subresource, which bounds the number of aliases.
  u64& known = object->aliases[{face, level}];
  if (const Referent earlier = at(known); earlier.is_alias && earlier.object == object &&
                                          earlier.face == face && earlier.level == level) {
    referents_.erase(known);
  }
  known = address;
  referents_[address] = {object, face, level, true};
}

void Objects::forget(u64 address) {
  const Referent known = at(address);
  referents_.erase(address);
  if (!known.is_alias) {
    retire(known.object);
  }
}

void Objects::on_released(u64 address, bool is_last_reference) {
  const Referent known = at(address);
  if (known.object && !known.is_alias) {
    known.object->was_released = true;
  }
  if (is_last_reference) {
    // A level shares its texture's reference count, so the last Release may be called on either.
    forget(known.object && known.object->was_released ? known.object->address : address);
  }
}

void Objects::retire(const ObjectPointer& object, bool is_at_end) {
  if (!object || !object->is_alive) {
    return;
  }
  release(*object, is_at_end);
  for (const auto& [subresource, address] : object->aliases) {
    if (at(address).object == object) {
      referents_.erase(address);
    }
  }
  const u64 address = object->aliases.empty() || object->address != 0
                          ? object->address
                          : object->aliases.begin()->second;
  for (Advice& advice : object->advice) {
    advice.address = address;
    report_.advice_by_rule[advice.rule].add(std::move(advice));
  }
  for (const auto field : total_fields) {
    d3d9::add_to(report_.totals.*field, object->totals.*field);
  }
  if (object->totals.locks != 0 || object->totals.uploaded_bytes != 0) {
    report_.costliest_resources.add(
        {kind_of(object->resource), address, object->created_by, object->totals});
  }
}

void Objects::retire_all() {
  // In order of address, so that the report does not depend on the hash table.
  const std::map<u64, Referent> remaining(referents_.begin(), referents_.end());
  for (const auto& [address, referent] : remaining) {
    retire(referent.object, true);
  }
}

void Objects::found(d3d9::Tracked& tracked, const d3d9::Occurrence& occurrence) {
  auto& object = static_cast<Object&>(tracked);
  ++report_.count_by_rule[occurrence.rule];
  report_.errors += occurrence.level == Level::error ? 1 : 0;
  const auto earlier = std::ranges::find(object.advice, occurrence.rule, &Advice::rule);
  if (earlier != object.advice.end()) {
    ++earlier->count;
    return;
  }
  object.advice.push_back({occurrence.rule, occurrence.level, 1, occurrence.call, object.created_by,
                           explain_occurrence(object.resource, occurrence)});
}

void Objects::frame_ended(const d3d9::Totals& totals) {
  if (cost_of(totals) != cost_of({})) {
    report_.costliest_frames.add({frame(), totals});
  }
}

}  // namespace d3dfp::trace
