#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/campaign/programs.h"
#include "props/trace/trace.h"

namespace reweave::fuzz {

/// The failures of a campaign that seem to have one cause, as the folder that holds the smallest of them.
struct Finding {
  /// The kind of its cause and a hash of the signature, such as `deadlock-3f2a9c01`. It is the same on every machine.
  std::string id;
  std::string kind;
  std::string signature;
  std::string message;
  /// The fuzz target and the build that met it.
  std::string target;
  std::string build;
  /// The path of that program, which runs an input again.
  std::string program;
  std::filesystem::path folder;

  /// A process that was killed outright leaves only its input.
  std::filesystem::path trace_path() const { return folder / "trace.json"; }
  std::filesystem::path input_path() const { return folder / "input"; }
  bool has_trace() const { return std::filesystem::exists(trace_path()); }

  /// What its trace blames for wrong rows. Nothing for another failure, or without a trace that can be read.
  std::optional<props::Blame> blame() const;

  bool is_shrunk() const { return std::filesystem::exists(folder / "shrunk"); }

  /// Of the trace, or the largest number if there is none.
  std::uintmax_t size() const;
};

/// The findings of one campaign. Any number of processes may add to it at once.
class Findings {
 public:
  explicit Findings(std::filesystem::path campaign) : campaign_(std::move(campaign)) {}

  /// Describes a failure, and stores nothing.
  Finding describe(const props::Failure& failure, const Program& program) const;

  /// Stores the finding and its input, unless its cause is known. Returns whether it was new.
  bool add(const Finding& finding, std::string_view input) const;

  /// Stores the trace, unless the finding has a smaller or a shrunk one, or one of another kind.
  void offer_trace(const Finding& finding, const props::Trace& trace) const;

  void set_shrunk_trace(const Finding& finding, const props::Trace& trace) const;

  /// By id.
  std::vector<Finding> list() const;

  /// Sets disk space aside, which a finding takes if the disk is full.
  void reserve_space() const;
  bool has_reserve() const;
  void release_reserve() const;

 private:
  std::filesystem::path reserve_path() const { return campaign_ / "reserve"; }
  void write(const std::filesystem::path& path, std::string_view contents) const;

  std::filesystem::path campaign_;
};

}  // namespace reweave::fuzz
