#include "daemon/client/doorplate.h"

#include "connectors/error.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

struct path {
    char text[PATH_MAX];
};

static struct path path_in(const char *folder, const char *name)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static bool read_line(int file, struct doorplate_text *line)
{
    ssize_t size = read(file, line->text, sizeof line->text - 1);
    line->text[size > 0 ? size : 0] = '\0';
    line->text[strcspn(line->text, "\r\n")] = '\0';
    return size >= 0;
}

int doorplate_put_up(const char *folder, const char *url, canond_error *error)
{
    struct path path = path_in(folder, "server");
    struct flock lock = {.l_type = F_WRLCK};
    int file = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (file >= 0 && fcntl(file, F_OFD_SETLK, &lock) == 0 && ftruncate(file, 0) == 0 &&
        dprintf(file, "%s\n", url) > 0)
        return file;
    error_set(error, "cannot write %s: %m", path.text);
    if (file >= 0)
        close(file);
    return -1;
}

bool doorplate_read_url(const char *folder, struct doorplate_text *url)
{
    struct path path = path_in(folder, "server");
    int file = open(path.text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    struct flock lock = {.l_type = F_RDLCK};
    bool served = fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK && read_line(file, url);
    close(file);
    return served && url->text[0];
}

bool doorplate_read_file(const char *path, struct doorplate_text *line, canond_error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool read = (file >= 0 && read_line(file, line)) || error_set(error, "cannot read %s: %m", path);
    if (file >= 0)
        close(file);
    return read && (line->text[0] || error_set(error, "%s is empty", path));
}

bool doorplate_read_token(const char *folder, struct doorplate_text *token)
{
    struct path path = path_in(folder, "token");
    return doorplate_read_file(path.text, token, &(canond_error){0});
}

bool doorplate_ensure_token(const char *folder, struct doorplate_text *token, canond_error *error)
{
    struct path path = path_in(folder, "token");
    struct stat old;
    /* One that others could read, as after a careless copy, is no secret any more. */
    if (stat(path.text, &old) == 0 && !(old.st_mode & (S_IRWXG | S_IRWXO)) &&
        doorplate_read_token(folder, token))
        return true;
    uint64_t random[2];
    if (getentropy(random, sizeof random) != 0)
        return error_set(error, "cannot make a token: %m");
    snprintf(token->text, sizeof token->text, "%016" PRIx64 "%016" PRIx64, random[0], random[1]);
    unlink(path.text);
    int file = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool written = (file >= 0 && dprintf(file, "%s\n", token->text) > 0) ||
                   error_set(error, "cannot write %s: %m", path.text);
    if (file >= 0)
        close(file);
    return written;
}
