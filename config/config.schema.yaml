$schema: https://json-schema.org/draft/2020-12/schema
description: A config of dcut. Written by `make schema`; do not edit.
type: object
additionalProperties: false
properties:
  counts:
    description: Table of features by samples, .h5ad, or folder with a matrix.mtx; leave out if the sheet
      names a file per sample.
    default: null
    type:
    - string
    - 'null'
  samples:
    description: 'Sample sheet: sample ids and their groups; by default the obs of an .h5ad.'
    default: null
    type:
    - string
    - 'null'
  out:
    description: Folder for the results.
    default: results
    type:
    - string
    - 'null'
  name:
    description: Folder of the contrast within `out`; by default <treatment>_vs_<reference>, followed
      by any subset and interaction.
    default: null
    type:
    - string
    - number
    - boolean
    - 'null'
    maxLength: 60
  split_by:
    description: 'Column, such as the cell type: every contrast is analysed in each of its levels.'
    default: null
    type:
    - string
    - number
    - boolean
    - 'null'
  chunk_size:
    description: Most labellings in one job; by default chosen by engine and cores.
    default: null
    type:
    - integer
    - 'null'
    minimum: 1
  python_env:
    description: Conda file, name or folder to replace envs/python.yaml.
    default: null
    type:
    - string
    - 'null'
  r_env:
    description: Conda file, name or folder to replace envs/r.yaml.
    default: null
    type:
    - string
    - 'null'
  condition:
    description: Column of the sample sheet that holds the groups.
    default: condition
    type:
    - string
    - number
    - boolean
    - 'null'
  reference:
    description: Level of `condition` to compare against; required for a difference without `weights`.
    default: null
    type:
    - string
    - number
    - boolean
    - 'null'
  treatment:
    description: Level to compare; by default the only other one.
    default: null
    type:
    - string
    - number
    - boolean
    - 'null'
  weights:
    description: A number for each level, summing to 0, in place of `reference` and `treatment`.
    default: null
    type:
    - object
    - array
    - string
    - 'null'
    additionalProperties:
      type:
      - number
      - string
    pattern: '='
  test:
    description: '`any`: do the levels of `condition` differ at all? `slope`: it is a number, as a dose
      is.'
    default: difference
    enum:
    - difference
    - any
    - slope
    - null
  block:
    description: Columns of pairs or batches; labels are permuted within the one with most levels.
    default: null
    type:
    - string
    - number
    - boolean
    - array
    - 'null'
    items:
      type:
      - string
      - number
      - boolean
  covariates:
    description: 'Columns to adjust for: text and a few shared whole numbers are factors.'
    default: null
    type:
    - string
    - number
    - boolean
    - array
    - 'null'
    items:
      type:
      - string
      - number
      - boolean
  subject:
    description: Column of the individuals or cages that gave several samples, or `independent`.
    default: null
    type:
    - string
    - number
    - boolean
    - 'null'
  interaction:
    description: Column with two levels; tests whether the treatment's effect differs between them.
    default: null
    type:
    - string
    - number
    - boolean
    - 'null'
  interaction_reference:
    description: Level of `interaction`; positive means a larger effect in the other level.
    default: null
    type:
    - string
    - number
    - boolean
    - 'null'
  other_groups:
    description: Whether samples of the other levels help to estimate variances; by default they do, except
      under bei2016 and lai2010.
    default: null
    enum:
    - share
    - ignore
    - null
  subset:
    description: Only rows of the sheet with one of these levels in each of these columns take part.
    default: null
    type:
    - object
    - array
    - string
    - 'null'
    additionalProperties:
      anyOf:
      - &id001
        type:
        - string
        - number
        - boolean
      - type: array
        minItems: 1
        items: *id001
    pattern: '='
  sum_by:
    description: 'Column whose equal values are summed into one sample: lanes, or a donor''s cells.'
    default: null
    type:
    - string
    - number
    - boolean
    - 'null'
  min_cells:
    description: Sums of fewer rows are left out; by default 10 for cells, 1 for lanes.
    default: null
    type:
    - integer
    - 'null'
    minimum: 1
  layer:
    description: 'AnnData: the layer to read, or X or raw.X; by default the one with the counts.'
    default: null
    type:
    - string
    - 'null'
  data_type:
    description: What the table holds.
    default: counts
    enum:
    - counts
    - continuous
    - null
  transform:
    description: 'Continuous data: `log2` tests logarithms and takes 0 as missing; `auto` does so for
      intensities.'
    default: auto
    enum:
    - auto
    - log2
    - none
    - null
  tx2gene:
    description: Table, GTF or GFF3 of transcripts and their genes; genes are then tested.
    default: null
    type:
    - string
    - 'null'
  annotation:
    description: GTF, GFF3 or table that gives the features' symbols and other columns.
    default: null
    type:
    - string
    - 'null'
  gene_sets:
    description: GMT files of gene sets, by symbol or id, to test for an excess of calls.
    default: null
    type:
    - string
    - number
    - boolean
    - array
    - 'null'
    items:
      type:
      - string
      - number
      - boolean
  length_scaling:
    description: Scale a quantifier's counts for transcripts' lengths; false for 3'-tagged libraries.
    default: true
    type:
    - boolean
    - 'null'
  strand:
    description: Column to read from STAR's ReadsPerGene files.
    default: null
    enum:
    - unstranded
    - forward
    - reverse
    - null
  duplicates:
    description: What to do with repeated feature ids; `sum` averages logarithms and proportions.
    default: refuse
    enum:
    - refuse
    - sum
    - null
  missing:
    description: 'Continuous features with missing values: filter them, or fill in the feature''s mean.'
    default: filter
    enum:
    - filter
    - mean
    - null
  filter:
    description: Which features are tested; `range` under lai2010, else `expressed`.
    default: null
    enum:
    - expressed
    - range
    - none
    - null
  range_k:
    description: 'k of the range filter: keep (max - min)^2 / (max + min) > 2k^2.'
    default: 3.0
    type:
    - number
    - 'null'
    minimum: 0
  normalization:
    description: '`standard` is median of ratios, and TMM for voom; `total` scales to equal totals. `auto`,
      the default, is `standard` for counts (`total` under lai2010), and for continuous samples that are
      shifted against each other.'
    default: null
    enum:
    - auto
    - standard
    - total
    - none
    - null
  controls:
    description: File of features known not to change, such as spike-ins; only they normalise.
    default: null
    type:
    - string
    - 'null'
  method:
    description: How statistics become calls.
    default: calibrated
    enum:
    - calibrated
    - voom
    - bei2016
    - lai2010
    - null
  attributes:
    description: Statistics to combine; by default chosen by method and data type.
    default: null
    type:
    - array
    - string
    - 'null'
    minItems: 1
    items:
      type: string
      anyOf:
      - enum:
        - voom
        - deseq2
        - limma
        - ranksum
        - sam_t
        - sam_log_t
        - sphered
        - student_t
        - lai_student_t
        - lai_sam_t
        - lai_limma
      - pattern: \.py:\w+$
  engine:
    description: What computes the attributes; `r` under --use-conda, else `native`.
    default: null
    enum:
    - native
    - r
    - null
  fdr:
    description: Target false discovery rate.
    default: 0.05
    type:
    - number
    - 'null'
    exclusiveMinimum: 0
    exclusiveMaximum: 1
  lfc_threshold:
    description: Tests whether the absolute log2 fold change exceeds this.
    default: 0.0
    type:
    - number
    - 'null'
    minimum: 0
  permutations:
    description: Permuted labellings; by default chosen by method.
    default: null
    type:
    - integer
    - 'null'
    minimum: 1
    maximum: 100000
  resolution:
    description: 'bei2016: weights are multiples of 1 / resolution.'
    default: 10
    type:
    - integer
    - 'null'
    minimum: 1
    maximum: 1000
  false_positives:
    description: 'bei2016: estimate of false positives; max_* is the larger of it and the median.'
    default: median
    enum:
    - median
    - mean
    - ceil_mean
    - max_mean
    - max_ceil_mean
    - null
  lai_correlation:
    description: 'lai_*: correlate the values as they are, or centred within groups.'
    default: total
    enum:
    - total
    - within_group
    - null
  lai_span:
    description: 'lai_*: LOWESS span; `auto` maximises the rank correlation with the plain statistic.'
    default: 0.2
    anyOf:
    - type:
      - number
      - 'null'
      exclusiveMinimum: 0
      maximum: 1
    - enum:
      - auto
  lai_exact:
    description: 'lai_*: fit every curve to all features instead of a sample; several times slower.'
    default: false
    type:
    - boolean
    - 'null'
  label:
    description: Ids or symbols for the volcano plot and the heat map; by default the strongest.
    default: null
    type:
    - string
    - number
    - boolean
    - array
    - 'null'
    items:
      type:
      - string
      - number
      - boolean
  seed:
    description: Seed of the permutations.
    default: 0
    type:
    - integer
    - 'null'
    minimum: 0
  cores:
    description: Threads to use; by default all.
    default: null
    type:
    - integer
    - 'null'
    minimum: 1
  contrasts:
    description: Several comparisons; each entry overrides the options above.
    type: array
    minItems: 1
    items:
      type: object
      additionalProperties: false
      properties:
        name:
          $ref: '#/properties/name'
        condition:
          $ref: '#/properties/condition'
        reference:
          $ref: '#/properties/reference'
        treatment:
          $ref: '#/properties/treatment'
        weights:
          $ref: '#/properties/weights'
        test:
          $ref: '#/properties/test'
        block:
          $ref: '#/properties/block'
        covariates:
          $ref: '#/properties/covariates'
        subject:
          $ref: '#/properties/subject'
        interaction:
          $ref: '#/properties/interaction'
        interaction_reference:
          $ref: '#/properties/interaction_reference'
        other_groups:
          $ref: '#/properties/other_groups'
        subset:
          $ref: '#/properties/subset'
        sum_by:
          $ref: '#/properties/sum_by'
        min_cells:
          $ref: '#/properties/min_cells'
        layer:
          $ref: '#/properties/layer'
        data_type:
          $ref: '#/properties/data_type'
        transform:
          $ref: '#/properties/transform'
        tx2gene:
          $ref: '#/properties/tx2gene'
        annotation:
          $ref: '#/properties/annotation'
        gene_sets:
          $ref: '#/properties/gene_sets'
        length_scaling:
          $ref: '#/properties/length_scaling'
        strand:
          $ref: '#/properties/strand'
        duplicates:
          $ref: '#/properties/duplicates'
        missing:
          $ref: '#/properties/missing'
        filter:
          $ref: '#/properties/filter'
        range_k:
          $ref: '#/properties/range_k'
        normalization:
          $ref: '#/properties/normalization'
        controls:
          $ref: '#/properties/controls'
        method:
          $ref: '#/properties/method'
        attributes:
          $ref: '#/properties/attributes'
        engine:
          $ref: '#/properties/engine'
        fdr:
          $ref: '#/properties/fdr'
        lfc_threshold:
          $ref: '#/properties/lfc_threshold'
        permutations:
          $ref: '#/properties/permutations'
        resolution:
          $ref: '#/properties/resolution'
        false_positives:
          $ref: '#/properties/false_positives'
        lai_correlation:
          $ref: '#/properties/lai_correlation'
        lai_span:
          $ref: '#/properties/lai_span'
        lai_exact:
          $ref: '#/properties/lai_exact'
        label:
          $ref: '#/properties/label'
        seed:
          $ref: '#/properties/seed'
        cores:
          $ref: '#/properties/cores'
  preset:
    description: 'Target `benchmark`: smoke, workstation, paper, or a YAML file of the same form.'
    default: null
    type:
    - string
    - 'null'
  mirror:
    description: 'Target `benchmark`: folder that holds the published data files.'
    default: null
    type:
    - string
    - 'null'
  benchmark:
    description: Settings of the target `benchmark`.
    type: object
