#include <algorithm>
#include <atomic>
#include <charconv>
#include <format>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "cli/commands/checking/verdict.h"
#include "cli/commands/commands.h"
#include "cli/commands/fuzzing/campaign_report.h"
#include "cli/frame/duration.h"
#include "cli/frame/interrupt.h"
#include "cli/frame/terminal.h"
#include "fuzz/campaign/campaign.h"
#include "props/choice/choices.h"

namespace reweave::cli {
namespace {

/// An install keeps them beside `bin`; a checkout's builds share one folder, a level further up.
std::filesystem::path default_programs_folder() {
  const std::filesystem::path prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const bool is_preset_build = exists(prefix / "CMakeCache.txt") && !exists(prefix / "libexec");
  return (is_preset_build ? prefix.parent_path() : prefix) / "libexec" / "reweave";
}

std::uint32_t shard_number(std::string_view shard) {
  std::uint32_t number = 0;
  std::uint32_t count = 0;
  const auto first = std::from_chars(shard.begin(), shard.end(), number);
  const bool has_slash = first.ec == std::errc() && first.ptr != shard.end() && *first.ptr == '/';
  if (!has_slash || std::from_chars(first.ptr + 1, shard.end(), count).ptr != shard.end() || count == 0 ||
      number > count) {
    throw std::invalid_argument(std::format("--shard takes a number and a count, as 2/4, not '{}'", shard));
  }
  return number;
}

class FuzzCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"fuzz",
            "Run a libFuzzer campaign, or resume one",
            {"reweave fuzz --time 8h --jobs 8 --out night",
             "reweave fuzz --time 15m --target sql --build asan --out parser",
             "reweave fuzz --time 8h --shard 2/4 --out shared/night"}};
  }

  std::vector<Option> options() override {
    return {{"--time", "TIME", &time_, "How long to run, as 90s or 8h; by default, until Ctrl-C"},
            {"--cpu-time", "TIME", &cpu_time_, "Also stop once the campaign has had this much CPU time in all"},
            {"--jobs", "N", &jobs_, "libFuzzer processes at once", false, {}, 1},
            {"--out", "DIR", &folder_, "The campaign's folder"},
            {"--seed", "S", &seed_, "By default, a fresh one"},
            {"--shard", "I/N", &shard_, "Be one of N campaigns that differ, in the folder shard-I below --out"},
            {"--target", "NAME", &targets_, "Only this target; may be repeated", false, fuzz::target_names()},
            {"--build", "NAME", &builds_, "Only this build; may be repeated", false, fuzz::build_names()},
            {"--programs", "DIR", &programs_folder_, "Where the builds of the targets lie"},
            {"--empty-corpus", "", &empty_corpus_,
             "Start from nothing, rather than from the corpus that comes with reweave"},
            {"--stop-at-finding", "", &stops_at_finding_, "End at the first finding, and leave it unshrunk"},
            {"--os-threads", "", &os_threads_, "Leave every schedule to OS threads, as a baseline"},
            {"--json", "", &json_, "One JSON object, as from `report`"}};
  }

  ExitStatus run() override {
    const fuzz::CampaignOptions campaign = campaign_options();
    std::atomic<bool> stopping = false;
    const InterruptWatch watch([&] { stopping = true; });
    ProgressLine progress;
    const auto announce = [&](const fuzz::Finding& finding) {
      progress.clear();
      print_notice(std::format("found {}: {}", finding.id, printable(finding.signature)));
    };
    const auto show = [&](std::chrono::duration<double> elapsed, const fuzz::Statistics& totals,
                          const fuzz::Sample& sample) {
      if (cpu_time_ && std::chrono::duration<double>(totals.cpu_seconds) >= *cpu_time_) stopping = true;
      progress.show(std::format("{}  {} cases  {} schedules  {} edges  {} features  {} findings",
                                format_duration(std::chrono::duration_cast<Duration>(elapsed)),
                                with_commas(totals.cases), with_commas(totals.schedules), with_commas(sample.edges),
                                with_commas(sample.features), totals.hits.size()));
    };
    fuzz::run_campaign(campaign, {[&] { return stopping.load(); }, announce, show});
    progress.clear();
    const fuzz::Report report = fuzz::read_report(std::vector{campaign.folder.string()});
    json_ ? print_json(to_json_object(report)) : print_campaign_report(report);
    return exit_status_of(report.verdict());
  }

 private:
  fuzz::CampaignOptions campaign_options() const {
    const std::filesystem::path programs =
        programs_folder_ ? std::filesystem::path(*programs_folder_) : default_programs_folder();
    fuzz::CampaignOptions campaign{.folder = folder_,
                                   .time = time_.value_or(Duration::max()),
                                   .jobs = jobs_,
                                   .seed = seed_.value_or(std::random_device()()),
                                   .stops_at_finding = stops_at_finding_,
                                   .os_threads = os_threads_};
    if (shard_) {
      campaign.folder /= std::format("shard-{}", shard_number(*shard_));
      campaign.seed = props::scramble(campaign.seed) + shard_number(*shard_);
    }
    campaign.programs = fuzz::find_programs(programs, targets_, builds_);
    if (campaign.programs.empty()) {
      throw std::runtime_error(
          std::format("there are no such fuzz targets in {}. They need clang: in a checkout, `./dev fuzzers` "
                      "builds them, and an install made after that includes them",
                      programs.string()));
    }
    check_builds_and_targets(campaign.programs, programs);
    if (!empty_corpus_ && exists(programs / "corpus")) campaign.starting_corpus = programs / "corpus";
    return campaign;
  }

  /// What was named must run. Another build may be missing.
  void check_builds_and_targets(std::span<const fuzz::Program> found, const std::filesystem::path& folder) const {
    for (const std::string& target : targets_) {
      if (std::ranges::contains(found, target, &fuzz::Program::target)) continue;
      throw std::runtime_error(
          std::format("--target {} is in none of the chosen builds in {}", target, folder.string()));
    }
    for (const std::string& build : builds_) {
      if (std::ranges::contains(found, build, &fuzz::Program::build)) continue;
      throw std::runtime_error(
          std::format("--build {0} has none of the chosen targets in {1}; in a checkout, `./dev fuzzers {0}` builds it",
                      build, folder.string()));
    }
    for (const std::string& build : fuzz::build_names()) {
      if (builds_.empty() && !exists(folder / build))
        print_notice(std::format("no {0} build of the targets; `./dev fuzzers {0}` adds it", build));
    }
  }

  std::optional<Duration> time_;
  std::optional<Duration> cpu_time_;
  std::uint32_t jobs_ = std::max(std::thread::hardware_concurrency(), 1U);
  std::string folder_ = "out/campaign";
  std::optional<std::uint64_t> seed_;
  std::optional<std::string> shard_;
  std::vector<std::string> targets_;
  std::vector<std::string> builds_;
  std::optional<std::string> programs_folder_;
  bool empty_corpus_ = false;
  bool stops_at_finding_ = false;
  bool os_threads_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_fuzz_command() { return std::make_unique<FuzzCommand>(); }

}  // namespace reweave::cli
