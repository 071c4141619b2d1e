#include <stdbool.h>
#include <stdlib.h>

// Each function takes over the strings that it is given. All but the first three may be called from any thread.
int heed_prepare(char *desktop_id, char *name);
bool heed_is_on_wayland(void);
void heed_largest_work_area(int *width, int *height);
void heed_guard_page(void);
void heed_raise(char *token);
void heed_prefer_dark(bool dark);
// These wait for the main thread, and so must not be called on it. The caller frees the picture.
void heed_await_key_release(void);
void *heed_clipboard_picture(size_t *size);
