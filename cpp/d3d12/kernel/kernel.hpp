#include "d3d12/batch/kernel.hpp"
