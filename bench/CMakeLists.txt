find_package(fmt REQUIRED)

reweave_program(sim_bench FOLDERS sim ../tests/sim/bugs LINK reweave::sim fmt::fmt)
reweave_program(planner_bench FOLDERS planner LINK reweave::planner reweave::sql)

find_package(SQLite3 REQUIRED)
reweave_program(import_bench FOLDERS import LINK reweave::import SQLite::SQLite3)

reweave_program(harness_bench FOLDERS harness LINK reweave_allocator reweave::harness)
