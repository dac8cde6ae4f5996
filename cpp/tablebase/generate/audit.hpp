// Going over finished tables: to count their results, or to check them.
#pragma once

#include "tablebase/generate/summary.hpp"
#include "tablebase/generate/verify.hpp"
