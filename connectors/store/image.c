#include "connectors/store/image.h"

#include <fcntl.h>
#include <lz4.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "connectors/descriptor.h"
#include "connectors/error.h"
#include "connectors/store/pager.h"
#include "index/base/hash.h"

#define BLOCK_SIZE PAGER_BLOCK_SIZE

struct image_head {
    char magic[8];
    uint64_t format;
    struct image_label label;
    uint64_t checksum;
};

/* Where the sizes are equal, the block is not compressed. */
struct block_head {
    uint32_t size, stored_size;
    uint64_t checksum; /* of the stored bytes, their size and their place */
};

struct image_file {
    int descriptor;
    uint64_t offset; /* of the next block */
    struct pager *pager;
    size_t start, end; /* of the bytes in `plain` */
    char plain[BLOCK_SIZE], packed[BLOCK_SIZE];
    char late_plain[BLOCK_SIZE], late_packed[BLOCK_SIZE]; /* for the pager's thread */
};

struct file_name {
    char text[32];
};

static struct file_name name_of(unsigned dictionary, bool draft)
{
    struct file_name name;
    (void)snprintf(name.text, sizeof name.text, "%u.image%s", dictionary, draft ? ".new" : "");
    return name;
}

/* Mapped, since a forked child must not call the allocator. */
static struct image_file *new_file(void)
{
    void *file =
        mmap(NULL, sizeof(struct image_file), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return file == MAP_FAILED ? NULL : file;
}

static struct image_head head_of(struct image_label label)
{
    return (struct image_head){"canond\n", FOLDER_FORMAT, label, hash_bytes(&label, sizeof label, 0)};
}

static uint64_t checksum_of(struct block_head head, const char *stored, uint64_t offset)
{
    return hash_bytes(stored, head.stored_size, hash_mix(offset, head.size));
}

static bool write_block(struct image_file *file, const char *bytes, size_t size)
{
    /* Bytes that shrink by less than an eighth are faster to read as they are. */
    int packed = LZ4_compress_default(bytes, file->packed, (int)size, (int)(size - size / 8 - 1));
    struct block_head head = {(uint32_t)size, packed > 0 ? (uint32_t)packed : (uint32_t)size, 0};
    const char *stored = packed > 0 ? file->packed : bytes;
    head.checksum = checksum_of(head, stored, file->offset);
    file->offset += sizeof head + head.stored_size;
    return descriptor_write(file->descriptor, &head, sizeof head) &&
           descriptor_write(file->descriptor, stored, head.stored_size);
}

static bool write_pending(struct image_file *file)
{
    size_t size = file->end;
    file->end = 0;
    return size == 0 || write_block(file, file->plain, size);
}

static bool write_bytes(void *context, const void *bytes, size_t size)
{
    struct image_file *file = context;
    if (size > BLOCK_SIZE - file->end && !write_pending(file))
        return false;
    const char *rest = bytes;
    for (; size >= BLOCK_SIZE; rest += BLOCK_SIZE, size -= BLOCK_SIZE)
        if (!write_block(file, rest, BLOCK_SIZE))
            return false;
    if (size)
        memcpy(file->plain + file->end, rest, size);
    file->end += size;
    return true;
}

bool image_write(const struct directory *folder, struct image_label label, canond_dictionary *engine,
                 canond_error *error)
{
    struct file_name draft = name_of((unsigned)label.dictionary, true);
    struct file_name name = name_of((unsigned)label.dictionary, false);
    struct image_file *file = new_file();
    if (!file)
        return error_set(error, "out of memory");
    file->descriptor = openat(folder->descriptor, draft.text,
                              O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    struct image_head head = head_of(label);
    file->offset = sizeof head;
    /* There is no fsync: an image that a power cut spoils fails its checksums, and the facts rebuild it. */
    bool written = file->descriptor >= 0 && descriptor_write(file->descriptor, &head, sizeof head) &&
                   canond_image_write(engine, write_bytes, file) == CANOND_OK && write_pending(file);
    if (!written)
        error_set(error, "cannot write %s/%s: %m", folder->path, name.text);
    image_close(file);
    if (written && directory_publish(folder, draft.text, name.text, error))
        return true;
    directory_remove(folder, draft.text, &(canond_error){0});
    return false;
}

static bool read_at(const struct image_file *file, uint64_t offset, void *bytes, size_t size)
{
    return pread(file->descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

/* Reads and checks the block at `*offset`, and steps over it. */
static bool fetch_block(const struct image_file *file, uint64_t *offset, struct block_head *head,
                        char *stored)
{
    if (!read_at(file, *offset, head, sizeof *head) || head->size == 0 || head->size > BLOCK_SIZE ||
        head->stored_size > head->size || !read_at(file, *offset + sizeof *head, stored, head->stored_size) ||
        head->checksum != checksum_of(*head, stored, *offset))
        return false;
    *offset += sizeof *head + head->stored_size;
    return true;
}

static bool unpack_block(struct block_head head, const char *stored, char *bytes)
{
    if (head.stored_size < head.size)
        return LZ4_decompress_safe(stored, bytes, (int)head.stored_size, (int)head.size) == (int)head.size;
    memcpy(bytes, stored, head.size);
    return true;
}

static bool read_bytes(void *context, void *bytes, size_t size)
{
    struct image_file *file = context;
    for (char *rest = bytes; size > 0;) {
        size_t taken = file->end - file->start < size ? file->end - file->start : size;
        memcpy(rest, file->plain + file->start, taken);
        file->start += taken;
        if (taken == 0) {
            struct block_head head;
            if (!fetch_block(file, &file->offset, &head, file->packed))
                return false;
            bool fits = head.size <= size;
            if (!unpack_block(head, file->packed, fits ? rest : file->plain))
                return false;
            taken = fits ? head.size : 0;
            file->start = 0;
            file->end = fits ? 0 : head.size;
        }
        rest += taken;
        size -= taken;
    }
    return true;
}

/* Each block is checked now, while damage can still lead to a rebuild, and unpacked when it is needed. */
static bool defer_bytes(void *context, void *bytes, size_t size)
{
    struct image_file *file = context;
    if (file->start < file->end || size % BLOCK_SIZE)
        return false;
    for (char *block = bytes; block < (char *)bytes + size; block += BLOCK_SIZE) {
        uint64_t offset = file->offset;
        struct block_head head;
        if (!fetch_block(file, &file->offset, &head, file->packed) || head.size != BLOCK_SIZE ||
            !pager_add(file->pager, block, offset))
            return false;
    }
    return true;
}

static const void *supply_block(void *context, uint64_t offset)
{
    struct image_file *file = context;
    struct block_head head;
    bool whole = fetch_block(file, &offset, &head, file->late_packed) &&
                 unpack_block(head, file->late_packed, file->late_plain);
    return whole ? file->late_plain : NULL;
}

/* Returns a descriptor that stands after the head, or -1. */
static int open_labelled(const struct directory *folder, unsigned dictionary, struct image_label *label)
{
    int descriptor = openat(folder->descriptor, name_of(dictionary, false).text, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return -1;
    struct image_head head;
    if (descriptor_read(descriptor, &head, sizeof head)) {
        struct image_head sound = head_of(head.label);
        *label = head.label;
        if (memcmp(&head, &sound, sizeof head) == 0 && label->dictionary == dictionary)
            return descriptor;
    }
    close(descriptor);
    return -1;
}

bool image_label_read(const struct directory *folder, unsigned dictionary, struct image_label *label)
{
    int descriptor = open_labelled(folder, dictionary, label);
    if (descriptor >= 0)
        close(descriptor);
    return descriptor >= 0;
}

bool image_read(const struct directory *folder, unsigned dictionary, canond_dictionary *engine,
                struct image_file **kept, canond_error *error)
{
    struct image_file *file = new_file();
    if (!file)
        return error_set(error, "out of memory");
    file->descriptor = open_labelled(folder, dictionary, &(struct image_label){0});
    file->offset = sizeof(struct image_head);
    file->pager = kept ? pager_start(supply_block, file) : NULL;
    canond_status status = file->pager ? canond_image_read_lazily(engine, read_bytes, defer_bytes, file)
                                       : canond_image_read(engine, read_bytes, file);
    if (status == CANOND_OK && kept)
        *kept = file;
    else
        image_close(file);
    return status == CANOND_OK || error_set(error, "%s/%s %s", folder->path, name_of(dictionary, false).text,
                                            status == CANOND_CONFLICT    ? "is from another build or profile"
                                            : status == CANOND_NO_MEMORY ? "does not fit in memory"
                                                                         : "is damaged");
}

void image_close(struct image_file *file)
{
    if (!file)
        return;
    pager_stop(file->pager);
    if (file->descriptor >= 0)
        close(file->descriptor);
    munmap(file, sizeof *file);
}

bool image_exists(const struct directory *folder, unsigned dictionary)
{
    return directory_has(folder, name_of(dictionary, false).text);
}

bool image_any(const struct directory *folder)
{
    for (unsigned dictionary = 0; dictionary < IMAGE_MAX_DICTIONARIES; dictionary++)
        if (image_exists(folder, dictionary))
            return true;
    return false;
}

bool image_remove_draft(const struct directory *folder, unsigned dictionary, canond_error *error)
{
    return directory_remove(folder, name_of(dictionary, true).text, error);
}

bool image_remove(const struct directory *folder, unsigned dictionary, canond_error *error)
{
    return image_remove_draft(folder, dictionary, error) &&
           directory_remove(folder, name_of(dictionary, false).text, error);
}

bool image_remove_all(const struct directory *folder, canond_error *error)
{
    for (unsigned dictionary = 0; dictionary < IMAGE_MAX_DICTIONARIES; dictionary++)
        if (!image_remove(folder, dictionary, error))
            return false;
    return true;
}
