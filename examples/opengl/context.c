#include "context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include "scene.h"

void require(int condition, const char *what, const char *detail) {
    if (!condition) {
        fprintf(stderr, "%s: %s\n", what, detail);
        exit(1);
    }
}

static void attach(GLenum attachment, GLenum format) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, PICTURE_SIDE, PICTURE_SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

void open_picture(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL), "EGL", "there is no display without a window");
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "EGL",
            "there is no OpenGL ES 3");

    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    glViewport(0, 0, PICTURE_SIDE, PICTURE_SIDE);
}

void save_picture(const char *path) {
    static unsigned char pixels[PICTURE_SIDE][PICTURE_SIDE][4];
    glReadPixels(0, 0, PICTURE_SIDE, PICTURE_SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    require(glGetError() == GL_NO_ERROR, "OpenGL ES", "a call failed");
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = PICTURE_SIDE,
        .height = PICTURE_SIDE,
        .format = PNG_FORMAT_RGBA,
    };
    require(png_image_write_to_file(&image, path, 0, pixels, 0, NULL), path, image.message);
}
