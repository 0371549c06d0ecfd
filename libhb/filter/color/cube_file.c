/* Reads Adobe's .cube format, and DaVinci Resolve's form of it, which may hold both kinds of table. */
#include "libhb/filter/color/cube.h"

#include "kernels/common.h"
#include "libhb/base/error.h"
#include "libhb/base/file.h"
#include "libhb/base/hash.h"
#include "libhb/base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* These keep all the arithmetic on a table finite. */
#define MAX_VALUE  1e9
#define MIN_DOMAIN 1e-6F

#define SHORTEST_ROW (sizeof "0 0 0")

typedef struct word {
    char text[64];
} word_t;

typedef struct parser {
    const char *rest, *end;      /* The text after this line. */
    const char *next, *line_end; /* What is left of this line. */
    size_t line;
    hb_cube_table_t curves, lattice;
    hb_cube_t *cube; /* From the first row on. */
    size_t rows;
} parser_t;

static bool next_line(parser_t *self)
{
    if (self->rest == self->end)
        return false;
    const char *at = self->next = self->rest;
    while (at < self->end && *at != '\n' && *at != '\r')
        at++;
    self->line_end = at;
    if (at < self->end && *at == '\r')
        at++;
    if (at < self->end && *at == '\n')
        at++;
    self->rest = at;
    self->line++;
    return true;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* False at the line's end or at a comment. The word is fit to print; a '?' marks what was not, or was too long. */
static bool next_word(parser_t *self, word_t *word)
{
    while (self->next < self->line_end && is_blank(*self->next))
        self->next++;
    size_t length = 0;
    for (; self->next < self->line_end && !is_blank(*self->next) && *self->next != '#'; self->next++) {
        if (length == sizeof word->text - 1)
            word->text[length - 1] = '?';
        else
            word->text[length++] = (char)(*self->next > ' ' && *self->next <= '~' ? *self->next : '?');
    }
    word->text[length] = '\0';
    return length > 0;
}

/* They must be all that is left of the line. */
static hb_status_t read_numbers(parser_t *self, int count, float *numbers, hb_error_t *error)
{
    int found = 0;
    for (word_t word; found <= count && next_word(self, &word); found++) {
        const double number = hb_parse_number(word.text);
        if (isnan(number))
            return hb_fail(error, HB_ERR_INVALID, "\"%s\" is not a number", word.text);
        if (fabs(number) > MAX_VALUE)
            return hb_fail(error, HB_ERR_INVALID, "%s is too large", word.text);
        if (found < count)
            numbers[found] = (float)number;
    }
    if (found != count)
        return hb_fail(error, HB_ERR_INVALID, "expected %d number%s", count, count == 1 ? "" : "s");
    return HB_OK;
}

static hb_status_t read_size(parser_t *self, hb_cube_table_t *table, int largest, hb_error_t *error)
{
    float size = 0;
    HB_TRY(read_numbers(self, 1, &size, error));
    if (table->size)
        return hb_fail(error, HB_ERR_INVALID, "the size is given twice");
    if (size < 2 || size > (float)largest || size != floorf(size))
        return hb_fail(error, HB_ERR_INVALID, "the size must be a whole number from 2 to %d", largest);
    table->size = (int)size;
    return HB_OK;
}

static hb_status_t read_range(parser_t *self, hb_cube_table_t *table, hb_error_t *error)
{
    float ends[2] = { 0 };
    HB_TRY(read_numbers(self, 2, ends, error));
    table->low = (hb_triple_t){ { ends[0], ends[0], ends[0] } };
    table->high = (hb_triple_t){ { ends[1], ends[1], ends[1] } };
    return HB_OK;
}

/* Adobe's files have one table, which need not have been named yet. */
static hb_status_t read_domain(parser_t *self, hb_triple_t *of_curves, hb_triple_t *of_lattice, hb_error_t *error)
{
    HB_TRY(read_numbers(self, 3, of_curves->v, error));
    *of_lattice = *of_curves;
    return HB_OK;
}

static hb_status_t read_keyword(parser_t *self, const char *keyword, hb_error_t *error)
{
    if (strcmp(keyword, "TITLE") == 0)
        return HB_OK;
    if (strcmp(keyword, "LUT_1D_SIZE") == 0)
        return read_size(self, &self->curves, HB_CUBE_MAX_1D_SIZE, error);
    if (strcmp(keyword, "LUT_3D_SIZE") == 0)
        return read_size(self, &self->lattice, HB_CUBE_MAX_3D_SIZE, error);
    if (strcmp(keyword, "LUT_1D_INPUT_RANGE") == 0)
        return read_range(self, &self->curves, error);
    if (strcmp(keyword, "LUT_3D_INPUT_RANGE") == 0)
        return read_range(self, &self->lattice, error);
    if (strcmp(keyword, "DOMAIN_MIN") == 0)
        return read_domain(self, &self->curves.low, &self->lattice.low, error);
    if (strcmp(keyword, "DOMAIN_MAX") == 0)
        return read_domain(self, &self->curves.high, &self->lattice.high, error);
    return hb_fail(error, HB_ERR_INVALID,
                   "\"%s\" is none of the keywords TITLE, LUT_1D_SIZE, LUT_3D_SIZE, DOMAIN_MIN, DOMAIN_MAX, "
                   "LUT_1D_INPUT_RANGE and LUT_3D_INPUT_RANGE",
                   keyword);
}

static size_t rows_expected(const parser_t *self)
{
    const size_t side = self->lattice.size;
    return self->curves.size + side * side * side;
}

static hb_status_t check_header(const parser_t *self, hb_error_t *error)
{
    if (rows_expected(self) == 0)
        return hb_fail(error, HB_ERR_INVALID, "expected LUT_3D_SIZE or LUT_1D_SIZE before the table");
    for (int i = 0; i < 3; i++)
        if (self->curves.high.v[i] - self->curves.low.v[i] < MIN_DOMAIN ||
            self->lattice.high.v[i] - self->lattice.low.v[i] < MIN_DOMAIN)
            return hb_fail(error, HB_ERR_INVALID, "the table's domain must end above where it starts");
    return HB_OK;
}

static hb_status_t read_row(parser_t *self, hb_error_t *error)
{
    if (!self->cube) {
        HB_TRY(check_header(self, error));
        /* A short file that claims a large table gets no more memory than it can fill. */
        const size_t room = HB_MIN(rows_expected(self), (self->end - self->rest) / SHORTEST_ROW + 2);
        if (!(self->cube = malloc(sizeof *self->cube + room * sizeof(hb_triple_t))))
            return hb_fail_memory(error);
    }
    hb_triple_t row = { 0 };
    HB_TRY(read_numbers(self, 3, row.v, error));
    if (self->rows == rows_expected(self))
        return hb_fail(error, HB_ERR_INVALID, "the table has more than its %zu rows", self->rows);
    self->cube->nodes[self->rows++] = row;
    return HB_OK;
}

static hb_status_t read_lines(parser_t *self, hb_error_t *error)
{
    while (next_line(self)) {
        const char *start = self->next;
        word_t word;
        if (!next_word(self, &word))
            continue;
        if (self->cube || strchr("0123456789+-.", word.text[0])) {
            self->next = start;
            HB_TRY(read_row(self, error));
        } else {
            HB_TRY(read_keyword(self, word.text, error));
        }
    }
    HB_TRY(check_header(self, error));
    if (!self->cube || self->rows < rows_expected(self))
        return hb_fail(error, HB_ERR_INVALID, "the table ends after %zu of its %zu rows", self->rows,
                       rows_expected(self));
    return HB_OK;
}

hb_status_t hb_cube_parse(const char *text, size_t size, const char *name, hb_cube_t **cube, hb_error_t *error)
{
    const hb_cube_table_t absent = { .high = { { 1, 1, 1 } } };
    parser_t self = { .rest = text, .end = text + size, .curves = absent, .lattice = absent };
    if (size >= strlen(BYTE_ORDER_MARK) && memcmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        self.rest += strlen(BYTE_ORDER_MARK);

    *cube = NULL;
    const hb_status_t status = read_lines(&self, error);
    if (status != HB_OK) {
        free(self.cube);
        return hb_error_prefix(error, status, "%s, line %zu", name, HB_MAX(self.line, 1));
    }
    self.curves.nodes = self.cube->nodes;
    self.lattice.nodes = self.cube->nodes + self.curves.size;
    self.cube->curves = self.curves;
    self.cube->lattice = self.lattice;
    self.cube->hash = hb_hash(0, text, size);
    *cube = self.cube;
    return HB_OK;
}

hb_status_t hb_cube_read(const char *path, hb_cube_t **cube, hb_error_t *error)
{
    hb_bytes_t bytes;
    HB_TRY(hb_file_read(path, HB_CUBE_MAX_FILE_BYTES, "a .cube file", &bytes, error));
    const hb_status_t status = hb_cube_parse(bytes.data, bytes.size, path, cube, error);
    free(bytes.data);
    return status;
}
