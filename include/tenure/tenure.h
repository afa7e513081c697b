#pragma once

// Everything that a program needs to store objects.

#include <tenure/config.h>
#include <tenure/copy.h>
#include <tenure/domain.h>
#include <tenure/json.h>
#include <tenure/units.h>
