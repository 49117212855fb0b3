// Shares memory between Buffers and Python's arrays, both ways, through the buffer protocol.
//
// An array's last axis is a Buffer's dimension 0. Whichever side made the memory, it lives as long
// as any view of it on either side.
#pragma once

#include "frontend/python/conversions.h"

#include <string>

namespace sylvite::python {

bool is_array(nb::handle object);

Buffer<> view_of_array(nb::handle array, const std::string& name = {}, bool reverse_axes = true);

/// Refuses a view of a read-only array. `use` is as in "be filled".
void require_writable(const Buffer<>& buffer, const std::string& use);

/// The slots of the class Buffer.
const PyType_Slot* buffer_protocol();

} // namespace sylvite::python
