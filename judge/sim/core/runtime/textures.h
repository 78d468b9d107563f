// Texture objects.
#pragma once

namespace sim::runtime {

// Destroys the textures and arrays of the current GPU.
void reset_textures();

}  // namespace sim::runtime
