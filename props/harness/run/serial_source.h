#pragma once

#include "engine/storage/catalog.h"
#include "props/oracle/answer.h"

namespace reweave::props {

/// Runs each query in its serial plan with the default sizes, on the calling thread. An error that is always a failure
/// passes through; any other is the reason that there are no rows. `catalog` outlives the source.
RowSource serial_source(engine::Catalog& catalog);

}  // namespace reweave::props
