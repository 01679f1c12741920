#pragma once

#include <chrono>
#include <functional>

namespace reweave::props {

/// Runs `work` on a thread of its own, and passes on its exception. Returns false if instead the whole process has used
/// no CPU time for `patience`. The thread is then left asleep, and what it sleeps on must never be destroyed.
///
/// A busy machine slows the work but does not idle it, so this raises no false alarm as a plain timeout would.
bool finishes(std::function<void()> work, std::chrono::milliseconds patience = std::chrono::seconds(3));

}  // namespace reweave::props
