#include "core/util/scan.h"
