#include "d3d9/explain.hpp"

#include "common/text.hpp"
#include "d3d12/explain.hpp"

namespace d3dfp::d3d9 {
namespace {

using std::string;
using std::to_string;

string size_text(const Resource& resource, i64 width, i64 height, i64 depth) {
  const string flat = to_string(width) + "x" + to_string(height);
  return resource.is_volume() || depth != 1 ? flat + "x" + to_string(depth) : flat;
}

string region_text(const Resource& resource, const Box& box) {
  const auto corner = [&resource](i64 x, i64 y, i64 z) {
    return "(" + to_string(x) + ", " + to_string(y) +
           (resource.is_volume() ? ", " + to_string(z) : "") + ")";
  };
  return corner(box.left, box.top, box.front) + " to " + corner(box.right, box.bottom, box.back);
}

string fill_in_rule(const char* message, const Resource& resource, const Lock& lock,
                    size_t resource_count) {
  const Format& format = format_of(resource.format);
  const Box level = resource.level_box(lock.level);
  return fill_in(
      message,
      {
          {"type", name_of(type::names, resource.type)},
          {"pool", name_of(pool::names, resource.pool)},
          {"usage", flag_names(usage::names, resource.usage)},
          {"format", format.value == resource.format ? format.name : to_string(resource.format)},
          {"block", to_string(format.block_width) + "x" + to_string(format.block_height)},
          {"multisample", to_string(resource.multisample)},
          {"width", to_string(resource.width)},
          {"whole_size", size_text(resource, resource.width, resource.height, resource.depth)},
          {"levels", to_string(resource.levels)},
          {"full_chain", to_string(resource.full_chain())},
          {"last_level", to_string(resource.level_count() - 1)},
          {"last_face", to_string(resource.faces() - 1)},
          {"index", to_string(lock.resource)},
          {"resource_count", to_string(resource_count)},
          {"level", to_string(lock.level)},
          {"face", to_string(lock.face)},
          {"level_size", size_text(resource, level.right, level.bottom, level.back)},
          {"region", region_text(resource, region_of(resource, lock))},
          {"offset", to_string(lock.offset)},
          {"size", to_string(lock.size)},
          {"observed_pitch", to_string(lock.observed_pitch)},
          {"observed_slice_pitch", to_string(lock.observed_slice_pitch)},
          {"unknown_flags", hex(lock.flags & ~lock_flag::all)},
      });
}

// How the GPU is using a resource that a lock waits for, and what to do about it.
std::pair<const char*, const char*> stall_words(const Resource& resource, const Lock* lock) {
  if (resource.pool == pool::system) {
    return {"copying into", "lock it a few frames after GetRenderTargetData"};
  }
  if (lock != nullptr && lock->has(lock_flag::read_only) && !resource.is_surface()) {
    return {"drawing from", "to read it, make it MANAGED or keep a copy"};
  }
  if (resource.is_buffer()) {
    return {"drawing from", resource.has(usage::dynamic) ? "use DISCARD, or NOOVERWRITE to append"
                                                         : "make it dynamic and use DISCARD"};
  }
  if (resource.is_texture()) {
    return {"drawing from", resource.has(usage::dynamic) ? "lock the whole top level with DISCARD"
                                                         : "make it dynamic and use DISCARD"};
  }
  return {"using",
          "copy it with GetRenderTargetData and lock the copy later, or poll with DONOTWAIT"};
}

string result_text(i64 code) {
  const auto value = static_cast<u32>(code);
  return is_named(hresult::names, value) ? name_of(hresult::names, value) : hex(value);
}

}  // namespace

const char* rule_id(u32 number) {
  const char* found = number == cell_value_rule.value ? cell_value_rule.name : nullptr;
  const auto look = [&](u16 rule, const char* id, auto... /*rest*/) {
    found = rule == number ? id : found;
  };
  visit_creation_rules({}, look);
  visit_argument_rules({}, {}, look);
  visit_lock_rules({}, {}, look);
  for (const SequenceRule* rule : sequence_rule::all) {
    look(rule->number, rule->id);
  }
  return found;
}

std::vector<Explanation> explain_resource(const Resource& resource) {
  std::vector<Explanation> found;
  visit_creation_rules(resource, [&](u16 rule, const char*, bool is_broken, const char* message) {
    if (is_broken) {
      add_explanation(found, {rule, Level::error, fill_in_rule(message, resource, {}, 0)});
    }
  });
  return found;
}

string explain_no_equivalent(const Resource& resource) {
  const Desc desc = to_d3d12(resource);
  if (desc.format == format_unknown) {
    return fill_in_rule("format is {format}, which has no Direct3D 12 equivalent", resource, {}, 0);
  }
  const std::vector<Explanation> found = explain(desc, {}, {});
  return found.empty() ? "" : "in Direct3D 12, " + found.front().sentence;
}

std::vector<Explanation> explain_lock(std::span<const Resource> resources, const Lock& lock) {
  const size_t resource_count = resources.size();
  const Resource named = lock.resource < resource_count ? resources[lock.resource] : Resource{};
  std::vector<Explanation> found;
  if (lock.resource < resource_count) {
    found = explain_resource(named);
  }
  const auto add = [&](u16 rule, Level level, bool is_broken, const char* message) {
    if (is_broken) {
      add_explanation(found, {rule, level, fill_in_rule(message, named, lock, resource_count)});
    }
  };
  visit_argument_rules(resources, lock,
                       [&](u16 rule, const char*, bool is_broken, const char* message) {
                         add(rule, Level::error, is_broken, message);
                       });
  if (found.empty()) {
    visit_lock_rules(named, lock,
                     [&](u16 rule, const char*, Level level, bool is_broken, bool,
                         const char* message) { add(rule, level, is_broken, message); });
  }
  return found;
}

string kind_of(const Resource& resource) {
  constexpr Named nouns[] = {
      {"texture", type::texture},
      {"volume texture", type::volume_texture},
      {"cube texture", type::cube_texture},
      {"vertex buffer", type::vertex_buffer},
      {"index buffer", type::index_buffer},
      {"plain surface", type::offscreen_plain},
      {"render target", type::render_target},
      {"depth surface", type::depth_stencil},
      {"back buffer", type::back_buffer},
  };
  string noun = name_of(nouns, resource.type);
  if (!resource.in_video_memory()) {
    return name_of(pool::names, resource.pool) + " " + noun;
  }
  if (resource.is_surface()) {
    return noun;
  }
  return (resource.has(usage::dynamic) ? "dynamic " : "static ") + noun;
}

string explain_occurrence(const Resource& resource, const Occurrence& occurrence) {
  for (const SequenceRule* rule : sequence_rule::all) {
    if (rule->number == occurrence.rule) {
      const auto [use, fix] = stall_words(resource, occurrence.lock);
      return fill_in(rule->message,
                     {{"resource", kind_of(resource)},
                      {"other", to_string(occurrence.other)},
                      {"ours", to_string(occurrence.ours)},
                      {"recorded_result", result_text(occurrence.other)},
                      {"our_result", result_text(occurrence.ours)},
                      {"add_dirty", resource.is_volume() ? "AddDirtyBox" : "AddDirtyRect"},
                      {"use", use},
                      {"stall_fix", fix}});
    }
  }
  const Lock lock = occurrence.lock != nullptr ? *occurrence.lock : Lock{};
  string sentence;
  visit_lock_rules(
      resource, lock, [&](u16 rule, const char*, Level, bool, bool, const char* message) {
        if (rule == occurrence.rule) {
          sentence =
              "locks a " + kind_of(resource) + ": " + fill_in_rule(message, resource, lock, 0);
        }
      });
  return sentence;
}

}  // namespace d3dfp::d3d9
