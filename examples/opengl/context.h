// An OpenGL ES context without a window, and a picture to draw in. None of this concerns Orchil.
#ifndef CONTEXT_H
#define CONTEXT_H

// Ends the program with a message unless the condition holds.
void require(int condition, const char *what, const char *detail);

void open_picture(void);

// Row 0 of the framebuffer becomes the top row, where Vulkan has it.
void save_picture(const char *path);

#endif
