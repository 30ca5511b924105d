// A command always ends at the end of a line. In a script, a line that leaves brackets open runs on into the next.
// But a script may also be one JSON array, and there a command ends at the comma or the bracket that follows it.
// A line ends in LF or CRLF, and in a script also in CR. Over TCP a lone CR is white space, as it is in JSON.
#include "simulation/base/array.h"

#include <protocol/protocol.h>

#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define COMMAND_START "{\"cmd\""

enum { IDLE_CAPACITY_MAX = 16 << 10 };

typedef enum line_part { LINE_HEAD, LINE_COMMENT, LINE_CONTENT } line_part;

typedef enum list_part {
    LIST_POSSIBLE, ///< The script has had no content yet.
    LIST_OPENING,  ///< It began with a bracket, and what follows decides.
    LIST_INSIDE,
    LIST_NONE,
} list_part;

/// This says where a script's command stands among its brackets.
typedef struct brackets {
    int64_t depth;
    bool in_string, escaped;
    char last, before_last; ///< The latest bytes that are not white space.
} brackets;

struct proto_splitter {
    proto_framing framing;
    uint64_t message_bytes;

    uint64_t line;
    uint64_t column; ///< The characters read of this line. They are counted only until a list has ended.
    list_part list;
    line_part part;
    bool indented;
    bool after_cr;                   ///< The line before ended with a CR, so an LF that follows at once belongs to it.
    char head[sizeof COMMAND_START]; ///< The line's first bytes, held back until they show what kind of line it is.
    size_t head_size;

    ARRAY_OF(char) kept;
    proto_text command; ///< Its `line` is 0 until it has content.
    brackets open;
    bool handed_out;
};

proto_splitter *proto_splitter_create(proto_framing framing, uint64_t message_bytes) {
    proto_splitter *self = malloc(sizeof *self);
    if (self) *self = (proto_splitter){.framing = framing, .message_bytes = message_bytes, .line = 1};
    if (self && framing != PROTO_SCRIPT) self->list = LIST_NONE;
    return self;
}

void proto_splitter_destroy(proto_splitter *splitter) {
    if (splitter) free(splitter->kept.items);
    free(splitter);
}

static bool is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static void forget_command(proto_splitter *self) {
    if (self->kept.capacity > IDLE_CAPACITY_MAX) {
        free(self->kept.items);
        self->kept.items = NULL;
        self->kept.capacity = 0;
    }
    self->kept.count = 0;
    self->command = (proto_text){0};
    self->open = (brackets){0};
    self->handed_out = false;
}

static bool hand_out(proto_splitter *self, proto_text *text) {
    *text = self->command;
    text->bytes = self->kept.items;
    text->size = text->oversized ? 0 : self->kept.count;
    while (text->size > 0 && (text->bytes[text->size - 1] == '\r' || text->bytes[text->size - 1] == '\n')) text->size--;
    self->handed_out = true;
    return true;
}

static void keep(proto_splitter *self, const char *bytes, size_t size) {
    if (size == 0 || self->command.oversized) return;
    const bool fits = self->kept.count + size - 1 <= self->message_bytes; // One byte is spared for a CR.
    if (fits && ARRAY_RESERVE(&self->kept, size)) {
        memcpy(self->kept.items + self->kept.count, bytes, size);
        self->kept.count += size;
    } else {
        self->command.oversized = true;
    }
}

static void track(brackets *open, char byte) {
    if (open->in_string) {
        open->in_string = open->escaped || byte != '"';
        open->escaped = !open->escaped && byte == '\\';
    } else if (!is_space(byte)) {
        open->in_string = byte == '"';
        open->depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
        open->before_last = open->last;
        open->last = byte;
    }
}

static void read_content(proto_splitter *self, const char *bytes, size_t size) {
    if (self->command.line == 0) {
        self->command.line = self->line;
        self->command.indented = self->indented;
    }
    keep(self, bytes, size);
    if (self->framing != PROTO_SCRIPT) return;
    for (size_t i = 0; i < size; i++) track(&self->open, bytes[i]);
}

// Takes one byte of a script that is, or may yet be, a list. Returns true if it ends a command.
static bool read_in_list(proto_splitter *self, char byte) {
    const uint64_t column = self->column;
    self->column += (byte & 0xC0) != 0x80;
    if (self->list == LIST_OPENING && byte == '{') {
        forget_command(self);
        self->list = LIST_INSIDE;
    } else if (self->list != LIST_INSIDE && !is_space(byte)) {
        self->list = self->list == LIST_POSSIBLE && byte == '[' ? LIST_OPENING : LIST_NONE;
    }
    if (self->list == LIST_INSIDE && self->open.depth <= 0 && !self->open.in_string) {
        if (byte == ']') self->list = LIST_NONE;
        if (byte == ',' || byte == ']') return self->command.line != 0;
        if (self->command.line == 0 && is_space(byte)) return false;
        if (self->command.line == 0) self->command = (proto_text){.line = self->line, .column = column};
    }
    read_content(self, &byte, 1);
    return false;
}

static void release_head(proto_splitter *self) {
    if (self->head_size == 0) return;
    if (self->list != LIST_INSIDE) self->list = LIST_NONE;
    read_content(self, self->head, self->head_size);
    self->head_size = 0;
    self->part = LINE_CONTENT;
}

static bool head_begins(const proto_splitter *self, const char *word) {
    return self->head_size <= strlen(word) && memcmp(self->head, word, self->head_size) == 0;
}

static bool head_is(const proto_splitter *self, const char *word) {
    return self->head_size == strlen(word) && head_begins(self, word);
}

// An unindented brace, other than in a list of objects, suggests that the open command was left unfinished.
static bool may_start_anew(const proto_splitter *self) {
    const brackets *open = &self->open;
    const bool in_list = open->last == '[' || (open->last == ',' && open->before_last == '}');
    return self->list == LIST_NONE && self->command.line != 0 && !self->indented && !in_list &&
           head_begins(self, COMMAND_START);
}

// Takes one byte at the start of a line. Returns true if it shows that the open command ended on the line before.
static bool read_head(proto_splitter *self, char byte) {
    if (self->head_size == 0 && is_space(byte)) {
        self->indented = true;
        self->column++;
        if (self->list != LIST_INSIDE || self->command.line != 0) keep(self, &byte, 1);
        return false;
    }
    self->head[self->head_size++] = byte;
    if (head_is(self, "#") || head_is(self, "//")) {
        self->part = LINE_COMMENT;
        self->head_size = 0;
    } else if (head_is(self, BYTE_ORDER_MARK)) {
        self->head_size = 0;
    } else if (may_start_anew(self)) {
        const bool value_is_due = self->open.last == ':' || self->open.last == ',';
        return !value_is_due || head_is(self, COMMAND_START);
    } else if (!head_begins(self, "//") && !head_begins(self, BYTE_ORDER_MARK)) {
        release_head(self);
    }
    return false;
}

// Tells whether a byte at the start of a line is surely content, and so for read_in_list.
static bool begins_list_content(const proto_splitter *self, char byte) {
    return self->list != LIST_NONE && self->head_size == 0 && !is_space(byte) && !strchr("#/" BYTE_ORDER_MARK, byte);
}

// Returns true if a command ends with the line.
static bool end_line(proto_splitter *self) {
    release_head(self);
    self->line++;
    self->column = 0;
    self->part = LINE_HEAD;
    self->indented = false;
    if (self->command.line == 0) {
        forget_command(self);
        return false;
    }
    if (self->open.in_string || (self->open.depth <= 0 && self->list != LIST_INSIDE)) return true;
    keep(self, "\n", 1);
    return false;
}

static size_t rest_of_line(const proto_splitter *self, const char *bytes, size_t size) {
    if (self->framing != PROTO_SCRIPT) {
        const char *newline = memchr(bytes, '\n', size);
        return newline ? (size_t)(newline - bytes) : size;
    }
    size_t length = 0;
    while (length < size && bytes[length] != '\n' && bytes[length] != '\r') length++;
    return length;
}

static void resume(proto_splitter *self) {
    if (!self->handed_out) return;
    forget_command(self);
    release_head(self);
}

bool proto_splitter_feed(proto_splitter *splitter, const char **bytes, size_t *size, proto_text *text) {
    resume(splitter);
    bool ended = false;
    while (*size > 0 && !ended) {
        size_t used = 1;
        const bool completes_crlf = splitter->after_cr && **bytes == '\n';
        splitter->after_cr = **bytes == '\r' && splitter->framing == PROTO_SCRIPT;
        if (**bytes == '\n' || splitter->after_cr) {
            ended = !completes_crlf && end_line(splitter);
        } else if (splitter->part == LINE_HEAD && begins_list_content(splitter, **bytes)) {
            splitter->part = LINE_CONTENT;
            ended = read_in_list(splitter, **bytes);
        } else if (splitter->part == LINE_HEAD) {
            ended = read_head(splitter, **bytes);
        } else if (splitter->part == LINE_COMMENT) {
            // Otherwise a TCP stream with bare CRs for line ends would be one comment, and do nothing without a word.
            if (**bytes == '\r') splitter->part = LINE_HEAD;
        } else if (splitter->list != LIST_NONE) {
            ended = read_in_list(splitter, **bytes);
        } else if (splitter->command.line == 0) {
            used = 0; // What follows a list's bracket is read as a line of its own.
            splitter->part = LINE_HEAD;
            splitter->command.column = splitter->column;
        } else {
            used = rest_of_line(splitter, *bytes, *size);
            read_content(splitter, *bytes, used);
        }
        *bytes += used;
        *size -= used;
    }
    return ended && hand_out(splitter, text);
}

size_t proto_splitter_unfinished(const proto_splitter *splitter) {
    return splitter->head_size + (splitter->handed_out ? 0 : splitter->kept.count);
}

bool proto_splitter_finish(proto_splitter *splitter, proto_text *text) {
    resume(splitter);
    release_head(splitter);
    if (splitter->list == LIST_INSIDE && splitter->open.depth <= 0) {
        splitter->command = (proto_text){.line = splitter->line, .column = splitter->column, .unclosed = true};
        splitter->list = LIST_NONE;
    }
    return splitter->command.line != 0 && hand_out(splitter, text);
}
