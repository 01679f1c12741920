#include "engine/run/execution.h"

#include "engine/run/query_context.h"
#include "engine/run/task_context.h"

namespace reweave::engine {
namespace {

std::unique_ptr<Reservation> reserve_threads(std::uint32_t count, WorkerPool* pool) {
  // A serial query has no reason to queue behind parallel ones.
  return pool != nullptr && count > 0 ? pool->reserve(count) : reserve_private_threads(count);
}

}  // namespace

struct Execution::State {
  State(const PreparedPlan& prepared, const ExecutionOptions& options)
      : query(prepared, reserve_threads(prepared.reserved_threads(), options.pool),
              options.environment != nullptr ? *options.environment : real_environment, options.observer),
        context(query, thread_zero) {}

  Environment real_environment;
  QueryContext query;
  TaskContext context;
  OperatorPtr root;
  bool ended = false;
  std::optional<Error> error;
};

Execution::Execution(const PreparedPlan& prepared, const ExecutionOptions& options)
    : state_(std::make_unique<State>(prepared, options)) {}

Execution::~Execution() { close(); }

std::optional<Batch> Execution::next() {
  State& state = *state_;
  if (!state.ended) {
    try {
      if (!state.root) {
        sync::this_thread::set_name(name_of(thread_zero));
        state.query.acquire_threads();
        state.root = state.context.instantiate(state.query.prepared().plan().root);
        state.root->open();
      }
      if (std::optional<Batch> batch = state.root->next()) return batch;
    } catch (const std::exception&) {
      state.query.fail_with_current_exception();
    }
    close();
  }
  if (state.error) throw Error(*state.error);
  return std::nullopt;
}

void Execution::close() {
  State& state = *state_;
  if (std::exchange(state.ended, true)) return;
  if (state.root) state.root->close();
  state.root.reset();
  state.error = state.query.finish();
}

void Execution::cancel() { state_->query.cancel(); }

std::uint32_t Execution::used_threads() const { return state_->query.used_threads(); }

const std::vector<WaitEdge>& Execution::deadlock() const { return state_->query.monitor().deadlock(); }

}  // namespace reweave::engine
