/* Growable bytes. Zero is an empty buffer. When memory runs out, writes are dropped and `failed` is set, so
 * that a run of appends needs one check at its end. */
#ifndef CANOND_CONNECTORS_BUFFER_H
#define CANOND_CONNECTORS_BUFFER_H

#include <string.h>

#include "index/base/bytes.h"

struct buffer {
    char *data;
    size_t size, capacity;
    bool failed;
};

bool buffer_grow(struct buffer *buffer, size_t more);
void buffer_free(struct buffer *buffer);

/* Returns room for `more` bytes at the end, or NULL. Add what you wrote there to `size`. */
static inline char *buffer_reserve(struct buffer *buffer, size_t more)
{
    if (more >= buffer->capacity - buffer->size && !buffer_grow(buffer, more))
        return NULL;
    return buffer->data + buffer->size;
}

static inline void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
    char *end = buffer_reserve(buffer, size);
    if (end && size) {
        memcpy(end, bytes, size);
        buffer->size += size;
    }
}

static inline void buffer_append_bytes(struct buffer *buffer, canond_bytes bytes)
{
    buffer_append(buffer, bytes.data, bytes.size);
}

static inline void buffer_append_text(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

static inline void buffer_append_byte(struct buffer *buffer, char byte)
{
    buffer_append(buffer, &byte, 1);
}

static inline void buffer_append_decimal(struct buffer *buffer, uint64_t number)
{
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    buffer_append(buffer, first, (size_t)(digits + sizeof digits - first));
}

/* Adds `size` bytes for the caller to write, and returns them, or NULL. */
static inline void *buffer_extend(struct buffer *buffer, size_t size)
{
    char *end = buffer_reserve(buffer, size);
    buffer->size += end ? size : 0;
    return end;
}

static inline void buffer_clear(struct buffer *buffer)
{
    buffer->size = 0;
    buffer->failed = false;
}

/* A buffer as an array. */
#define BUFFER_ITEMS(buffer, type) ((type *)(void *)(buffer)->data)
#define BUFFER_COUNT(buffer, type) ((buffer)->size / sizeof(type))
#define BUFFER_PUSH(buffer, type) ((type *)buffer_extend(buffer, sizeof(type)))

static inline canond_bytes buffer_bytes(const struct buffer *buffer)
{
    return (canond_bytes){buffer->data, buffer->size};
}

/* NULL gives no bytes. */
static inline canond_bytes bytes_of(const char *text)
{
    return (canond_bytes){text, text ? strlen(text) : 0};
}

static inline bool bytes_are(canond_bytes bytes, const char *text)
{
    /* Most comparisons end at the first byte. */
    return bytes.size ? *bytes.data == *text && bytes_equal(bytes, bytes_of(text)) : !*text;
}

/* Whether `text` has a byte below `least` (at most 128), or one of the ASCII `marks`. Eight bytes at a time.
 */
static inline bool bytes_hold_any(canond_bytes text, uint8_t least, const char *marks, size_t mark_count)
{
    const uint64_t each_byte = UINT64_MAX / 0xFF;
    uint64_t word = each_byte * 0xFF, found = 0;
    for (size_t at = 0; at < text.size; at += sizeof word) {
        if (text.size < sizeof word)
            memcpy(&word, text.data, text.size);
        else
            memcpy(&word, text.data + (at + sizeof word < text.size ? at : text.size - sizeof word),
                   sizeof word);
        found |= (word - each_byte * least) & ~word;
#pragma GCC unroll 4
        for (size_t i = 0; i < mark_count; i++)
            found |= ((word ^ each_byte * (uint8_t)marks[i]) - each_byte) & ~word;
    }
    return found & each_byte * 0x80;
}

static inline bool bytes_start_with(canond_bytes bytes, const char *start)
{
    return bytes.size >= strlen(start) && memcmp(bytes.data, start, strlen(start)) == 0;
}

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static inline size_t bytes_mark_size(canond_bytes text)
{
    return bytes_start_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
}

static inline canond_bytes bytes_after(canond_bytes bytes, size_t count)
{
    return count ? (canond_bytes){bytes.data + count, bytes.size - count} : bytes;
}

/* As JSON has it. */
static inline bool byte_is_space(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

static inline canond_bytes bytes_trim_end(canond_bytes text)
{
    while (text.size && byte_is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

static inline canond_bytes bytes_trim_start(canond_bytes text)
{
    while (text.size && byte_is_space(*text.data))
        text = bytes_after(text, 1);
    return text;
}

#endif
