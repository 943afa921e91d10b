// The calls that create, name, lock, copy and release resources.
#include "readers/apitrace/reader.hpp"

namespace d3dfp::trace {

using namespace d3d9;

void Reader::compare_results(Object& object, const Invocation& invocation, u32 ours) {
  const u32 recorded = invocation.hresult.value_or(ours);
  // Some drivers refuse a call with E_INVALIDARG instead of D3DERR_INVALIDCALL. Accept either.
  if (recorded != ours &&
      (recorded != hresult::invalid_argument || ours != hresult::invalid_call)) {
    report(object, sequence_rule::hresult_differs, recorded, ours);
  }
}

void Reader::on_create(const Invocation& invocation) {
  if (auto creation = read_creation(invocation.call.method, invocation.arguments)) {
    const DeviceState& device = device_of(invocation);
    creation->resource.software_vertex_processing = device.has_software_vertex_processing;
    bind(creation->address,
         creation->address == 0 ? nullptr : make(creation->resource, device.timeline));
  }
}

void Reader::on_get_subresource(const Invocation& invocation) {
  // GetSurfaceLevel has ppSurfaceLevel, and so on.
  const std::string output = "pp" + std::string(invocation.call.method.substr(3));
  const auto [face, level] = read_subresource(invocation.arguments, 0, 0);
  bind_alias(invocation.arguments.address(output), {at(invocation.self).object, face, level});
}

void Reader::on_get_bound_surface(const Invocation& invocation) {
  const Fields& arguments = invocation.arguments;
  const bool is_depth = invocation.call.method == "GetDepthStencilSurface";
  const u32 index = is_depth ? 0 : arguments.number32("RenderTargetIndex");
  const u64 address = arguments.address(is_depth ? "ppZStencilSurface" : "ppRenderTarget");
  const DeviceState& device = device_of(invocation);
  // An address that we know is better evidence than our idea of the bindings.
  if (!at(address).object && index < device.targets.size()) {
    bind_alias(address, is_depth ? device.depth_surface : device.targets[index]);
  }
}

void Reader::on_query_interface(const Invocation& invocation) {
  const auto output = invocation.arguments.find("ppvObj");
  const auto address = static_cast<u64>(parse_value(output.value_or("0")).value_or(0));
  if (address != invocation.self) {
    forget(address);
    devices_.add_alias(address, invocation.self);
  }
}

void Reader::on_release(const Invocation& invocation) {
  const bool is_last_reference = parse_value(invocation.result) == 0;
  on_released(invocation.self, is_last_reference);
  if (!is_last_reference) {
    return;
  }
  state_blocks_.erase(invocation.self);
  declarations_.erase(invocation.self);
  queries_.erase(invocation.self);
  end_extra_swap_chain(invocation.self);
  end_device(invocation.self);
  devices_.disown(invocation.self);
}

void Reader::on_lock(const Invocation& invocation) {
  const Referent target = at(invocation.self);
  Lock asked = read_lock(invocation.call.method, invocation.arguments);
  if (!target.object) {
    ++findings().untracked_locks;
    return;
  }
  Object& object = *target.object;
  std::tie(asked.face, asked.level) =
      read_subresource(invocation.arguments, target.face, target.level);
  if (!invocation.hresult) {
    return;  // it never returned
  }
  const u32 recorded = *invocation.hresult;
  const LockResult ours = lock(object, asked, recorded == hresult::ok);
  // Whether DONOTWAIT finds the GPU busy is a matter of timing.
  const bool was_turned_away =
      recorded == hresult::was_still_drawing && ours.has_in_effect(lock_flag::do_not_wait);
  if (!was_turned_away) {
    compare_results(object, invocation, ours.hresult);
  }
  if (recorded == hresult::ok && ours.pitch != 0 && object.is_size_known) {
    const auto [pitch, slice_pitch] = read_pitches(invocation.call.method, invocation.arguments);
    const SequenceRule& rule =
        ours.pitch_is_exact ? sequence_rule::pitch_differs : sequence_rule::pitch_estimate_differs;
    if (pitch != 0 && pitch != ours.pitch) {
      report(object, rule, pitch, ours.pitch);
    } else if (slice_pitch != 0 && slice_pitch != ours.slice_pitch) {
      report(object, rule, slice_pitch, ours.slice_pitch);
    }
  }
}

void Reader::on_unlock(const Invocation& invocation) {
  const Referent target = at(invocation.self);
  if (!target.object) {
    return;
  }
  const Resource& resource = target.object->resource;
  const auto [face, level] = read_subresource(invocation.arguments, target.face, target.level);
  const bool was_locked = unlock(*target.object, face, level);
  // Only these fail an unlock that has no matching lock. The others return D3D_OK.
  const bool refuses_extra_unlock =
      resource.is_surface() || resource.is_volume() || (resource.faces() > 1 && target.is_alias);
  compare_results(*target.object, invocation,
                  !was_locked && refuses_extra_unlock ? hresult::invalid_call : hresult::ok);
}

void Reader::on_add_dirty(const Invocation& invocation) {
  if (const ObjectPointer object = at(invocation.self).object) {
    const auto region = read_region(
        invocation.arguments, invocation.call.method == "AddDirtyBox" ? "pDirtyBox" : "pDirtyRect");
    add_dirty(*object, read_subresource(invocation.arguments, 0, 0).first,
              region.value_or(object->resource.level_box(0)));
  }
}

void Reader::on_dirty_everything(const Invocation& invocation) {
  if (const ObjectPointer object = at(invocation.self).object) {
    for (u32 face = 0; face < object->resource.faces(); ++face) {
      add_dirty(*object, face, object->resource.level_box(0));
    }
  }
}

void Reader::on_device_context(const Invocation& invocation) {
  const Referent target = at(invocation.self);
  if (!target.object || !invocation.hresult) {
    return;
  }
  if (invocation.call.method == "GetDC") {
    open_device_context(*target.object, target.face, target.level, invocation.has_failed());
  } else {
    unlock(*target.object, target.face, target.level, Holder::device_context);
  }
}

void Reader::on_preload(const Invocation& invocation) {
  if (const ObjectPointer object = at(invocation.self).object) {
    preload(*object);
  }
}

void Reader::on_update_texture(const Invocation& invocation) {
  const ObjectPointer source = at(invocation.arguments.address("pSourceTexture")).object;
  const ObjectPointer destination = at(invocation.arguments.address("pDestinationTexture")).object;
  if (source) {
    const bool works = update_texture(*source, destination.get(), invocation.has_failed());
    compare_results(*source, invocation, works ? hresult::ok : hresult::invalid_call);
  } else if (!invocation.has_failed()) {
    use(destination);
  }
}

void Reader::on_update_surface(const Invocation& invocation) {
  const Fields& arguments = invocation.arguments;
  if (const Referent source = at(arguments.address("pSourceSurface")); source.object) {
    const Box region = read_region(arguments, "pSourceRect")
                           .value_or(source.object->resource.level_box(source.level));
    const bool works =
        update_surface(*source.object, source.face, source.level, region, invocation.has_failed());
    compare_results(*source.object, invocation, works ? hresult::ok : hresult::invalid_call);
  }
  if (!invocation.has_failed()) {
    use(at(arguments.address("pDestinationSurface")).object);
  }
}

void Reader::on_read_back(const Invocation& invocation) {
  if (const ObjectPointer destination = at(invocation.arguments.address("pDestSurface")).object) {
    read_back(*destination);
  }
}

void Reader::on_evict(const Invocation& invocation) { ++device_of(invocation).timeline->evictions; }

}  // namespace d3dfp::trace
