#include "connectors/store/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "connectors/error.h"

/* Only its owner may look inside, since it holds users' strings. */
static bool make_with_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        if (!slash[strspn(slash, "/")])
            break;
        *slash = '\0';
        (void)mkdir(path, ACCESSPERMS);
        *slash = '/';
    }
    return mkdir(path, S_IRWXU) == 0 || errno == EEXIST;
}

bool directory_reopen(struct directory *folder, canond_error *error)
{
    folder->descriptor = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder->descriptor >= 0 || error_set(error, "cannot open the state folder %s: %m", folder->path);
}

canond_status directory_open(struct directory *folder, const char *path, bool writable, canond_error *error)
{
    *folder = (struct directory){.descriptor = -1, .writable = writable};
    if (!*path || strlen(path) >= sizeof folder->path)
        return error_status(error, CANOND_INVALID, "the state folder's path is empty or too long");
    memcpy(folder->path, path, strlen(path));
    if (writable && !make_with_parents(folder->path))
        return error_status(error, CANOND_INVALID, "cannot create the state folder %s: %m", path);

    if (!directory_reopen(folder, error))
        return errno == ENOENT ? CANOND_NOT_FOUND : CANOND_INVALID;
    if (flock(folder->descriptor, (writable ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0)
        return CANOND_OK;
    canond_status status =
        errno == EWOULDBLOCK
            ? error_status(error, CANOND_CONFLICT, "the state folder %s is in use by another canond process",
                           path)
            : error_status(error, CANOND_INVALID, "cannot lock the state folder %s: %m", path);
    directory_close(folder);
    return status;
}

void directory_close(struct directory *folder)
{
    if (folder->descriptor >= 0) {
        (void)flock(folder->descriptor, LOCK_UN); /* a child may still hold a copy of the descriptor */
        close(folder->descriptor);
    }
    folder->descriptor = -1;
}

bool directory_has(const struct directory *folder, const char *name)
{
    return faccessat(folder->descriptor, name, F_OK, 0) == 0 || errno != ENOENT;
}

bool directory_remove(const struct directory *folder, const char *name, canond_error *error)
{
    if (unlinkat(folder->descriptor, name, 0) == 0 || errno == ENOENT)
        return true;
    return error_set(error, "cannot remove %s/%s: %m", folder->path, name);
}

bool directory_publish(const struct directory *folder, const char *draft, const char *name,
                       canond_error *error)
{
    /* What root writes in a service's folder must stay the service's. */
    struct stat owner;
    if (geteuid() == 0 && fstat(folder->descriptor, &owner) == 0)
        (void)!fchownat(folder->descriptor, draft, owner.st_uid, owner.st_gid, AT_SYMLINK_NOFOLLOW);
    if (renameat(folder->descriptor, draft, folder->descriptor, name) == 0 && fsync(folder->descriptor) == 0)
        return true;
    return error_set(error, "cannot write %s/%s: %m", folder->path, name);
}
