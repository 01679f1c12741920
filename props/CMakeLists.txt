find_package(fmt REQUIRED)
find_package(SQLite3 REQUIRED)

# The side that says what is right. It never links the engine, so the two cannot share a bug.
reweave_library(reference FOLDERS choice model generate oracle PUBLIC fmt::fmt PRIVATE SQLite::SQLite3)
