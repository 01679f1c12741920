#pragma once

// The words that reports share.

#include <reweave/sim/schedule.h>

#include <cstdint>
#include <string>
#include <vector>

namespace reweave::sim {

/// Such as "queue.h:12". Empty if the place is unknown, or inside the standard library or this one.
std::string describe(Site site);

/// The noun and the name; or, with no name, the noun, the ordinal and the place of declaration.
std::string describe_object(const char* noun, Name name, std::uint32_t ordinal, Site declared);

/// Such as "task 2: lock 3", for when there are no captions.
std::string describe(const Step& step);

/// Such as "marks send(1, 2)", without the thread's name.
std::string describe(const Event& event);

/// Whether two names render alike.
bool same_text(const Name& a, const Name& b);

/// Whether kinds, labels and values agree, whoever's they are.
bool same_content(const Event& a, const Event& b);

using Row = std::vector<std::string>;

/// Indented lines with aligned columns, and no final newline.
std::string tabulate(const std::vector<Row>& rows);

}  // namespace reweave::sim
