// The published works that a study's methods may cite.

export interface Work {
  /** Its BibTeX key. Manuscripts cite it, so it never changes. */
  readonly key: string;
  /** As BibTeX lists them: "Family, Given", joined by "and". A long list ends in "others". */
  readonly author?: string;
  readonly title: string;
  readonly year?: number;
  readonly journal?: string;
  readonly booktitle?: string;
  readonly volume?: number;
  readonly pages?: string;
  readonly doi?: string;
  readonly url?: string;
  readonly note?: string;
}

type Venue = Omit<Work, "key" | "author" | "title" | "year">;

const work = (key: string, year: number, author: string, title: string, venue: Venue): Work => ({
  key,
  author,
  title,
  year,
  ...venue,
});

const arxiv = (id: string): Venue => ({ journal: `arXiv preprint arXiv:${id}`, url: `https://arxiv.org/abs/${id}` });

const JAMIA = "Journal of the American Medical Informatics Association";

export const HELM = work(
  "liang2023helm",
  2023,
  "Liang, Percy and Bommasani, Rishi and Lee, Tony and others",
  "Holistic evaluation of language models",
  { journal: "Transactions on Machine Learning Research" },
);
export const MEDHELM = work(
  "bedi2026medhelm",
  2026,
  "Bedi, Suhana and Cui, Hejie and Fuentes, Miguel and others",
  "Holistic evaluation of large language models for medical tasks with MedHELM",
  { journal: "Nature Medicine", volume: 32, pages: "943-951", doi: "10.1038/s41591-025-04151-2" },
);
export const TRIPOD_LLM = work(
  "gallifant2025tripod",
  2025,
  "Gallifant, Jack and Afshar, Majid and Ameen, Saleem and others",
  "The TRIPOD-LLM reporting guideline for studies using large language models",
  { journal: "Nature Medicine", volume: 31, pages: "60-69", doi: "10.1038/s41591-024-03425-5" },
);

export const WILSON = work(
  "wilson1927",
  1927,
  "Wilson, Edwin B.",
  "Probable inference, the law of succession, and statistical inference",
  {
    journal: "Journal of the American Statistical Association",
    volume: 22,
    pages: "209-212",
    doi: "10.1080/01621459.1927.10502953",
  },
);
export const MCNEMAR = work(
  "mcnemar1947",
  1947,
  "McNemar, Quinn",
  "Note on the sampling error of the difference between correlated proportions or percentages",
  { journal: "Psychometrika", volume: 12, pages: "153-157", doi: "10.1007/BF02295996" },
);
export const FAY_LUMBARD = work(
  "fay2021",
  2021,
  "Fay, M. P. and Lumbard, K.",
  "Confidence intervals for difference in proportions for matched pairs compatible with exact McNemar's or sign tests",
  { journal: "Statistics in Medicine", volume: 40, pages: "1147-1159", doi: "10.1002/sim.8829" },
);
export const HOLM = work("holm1979", 1979, "Holm, S.", "A simple sequentially rejective multiple test procedure", {
  journal: "Scandinavian Journal of Statistics",
  volume: 6,
  pages: "65-70",
});
export const EFRON = work("efron1979", 1979, "Efron, Bradley", "Bootstrap methods: another look at the jackknife", {
  journal: "The Annals of Statistics",
  volume: 7,
  pages: "1-26",
  doi: "10.1214/aos/1176344552",
});
export const SHROUT_FLEISS = work(
  "shrout1979",
  1979,
  "Shrout, P. E. and Fleiss, J. L.",
  "Intraclass correlations: uses in assessing rater reliability",
  { journal: "Psychological Bulletin", volume: 86, pages: "420-428", doi: "10.1037/0033-2909.86.2.420" },
);
export const PPI = work(
  "angelopoulos2023ppi",
  2023,
  "Angelopoulos, Anastasios N. and Bates, Stephen and Fannjiang, Clara and Jordan, Michael I. and Zrnic, Tijana",
  "Prediction-powered inference",
  { journal: "Science", volume: 382, pages: "669-674", doi: "10.1126/science.adi6000" },
);
export const PPI_TUNED = work(
  "angelopoulos2023tuned",
  2023,
  "Angelopoulos, Anastasios N. and Duchi, John C. and Zrnic, Tijana",
  "PPI++: efficient prediction-powered inference",
  arxiv("2311.01453"),
);
export const KORN_GRAUBARD = work(
  "korn1998",
  1998,
  "Korn, E. L. and Graubard, B. I.",
  "Confidence intervals for proportions with small expected number of positive counts estimated from survey data",
  { journal: "Survey Methodology", volume: 24, pages: "193-201" },
);

/** The year is that of Titer's first release. */
export const titerWork = (versions: string): Work =>
  work("titer", 2026, "The Titer project", "Titer: evaluation of language models on medical benchmarks", {
    note: `Software, version ${versions}`,
  });

/**
 * The catalog's papers, by a part of a benchmark's `citation` that identifies one. A benchmark's name would not do,
 * since anyone may give that name to other data.
 */
export const BENCHMARK_WORKS: Readonly<Record<string, Work>> = {
  "openai.com/index/healthbench": work(
    "arora2025healthbench",
    2025,
    "Arora, Rahul K. and Wei, Jason and Hicks, Rebecca Soskin and others",
    "HealthBench: evaluating large language models towards improved human health",
    arxiv("2505.08775"),
  ),
  "2307.02028": work(
    "wornow2023ehrshot",
    2023,
    "Wornow, Michael and Thapa, Rahul and Steinberg, Ethan and Fries, Jason and Shah, Nigam",
    "EHRSHOT: an EHR benchmark for few-shot evaluation of foundation models",
    arxiv("2307.02028"),
  ),
  "2501.18362": work(
    "zuo2025medxpertqa",
    2025,
    "Zuo, Yuxin and Qu, Shang and Li, Yifei and others",
    "MedXpertQA: benchmarking expert-level medical reasoning and understanding",
    arxiv("2501.18362"),
  ),
  "s41746-024-01377-1": work(
    "lopez2025clear",
    2025,
    "Lopez, Ivan and Swaminathan, Akshay and Vedula, Karthik and others",
    "Clinical entity augmented retrieval for clinical information extraction",
    { journal: "npj Digital Medicine", volume: 8, pages: "45", doi: "10.1038/s41746-024-01377-1" },
  ),
  "2406.12036": work(
    "khandekar2024medcalc",
    2024,
    "Khandekar, Nikhil and Jin, Qiao and Xiong, Guangzhi and others",
    "MedCalc-Bench: evaluating large language models for medical calculations",
    arxiv("2406.12036"),
  ),
  "2308.14089": work(
    "fleming2023medalign",
    2023,
    "Fleming, Scott L. and Lozano, Alejandro and Haberkorn, William J. and others",
    "MedAlign: a clinician-generated dataset for instruction following with electronic medical records",
    arxiv("2308.14089"),
  ),
  "2402.18060": work(
    "chen2024medbullets",
    2024,
    "Chen, Hanjie and Fang, Zhouxiang and Singla, Yash and Dredze, Mark",
    "Benchmarking large language models on answering and explaining challenging medical questions",
    arxiv("2402.18060"),
  ),
  "2412.19260": work(
    "benabacha2024medec",
    2024,
    "Ben Abacha, Asma and Yim, Wen-wai and Fu, Yujuan and others",
    "MEDEC: a benchmark for medical error detection and correction in clinical notes",
    arxiv("2412.19260"),
  ),
  "2203.14371": work(
    "pal2022medmcqa",
    2022,
    "Pal, Ankit and Umapathi, Logesh Kumar and Sankarasubbu, Malaikannan",
    "MedMCQA: a large-scale multi-subject multi-choice dataset for medical domain question answering",
    {
      booktitle: "Proceedings of the Conference on Health, Inference, and Learning",
      url: "https://arxiv.org/abs/2203.14371",
    },
  ),
  "1906.04701": work(
    "vilares2019headqa",
    2019,
    "Vilares, David and Gómez-Rodríguez, Carlos",
    "HEAD-QA: a healthcare dataset for complex reasoning",
    arxiv("1906.04701"),
  ),
  "2009.13081": work(
    "jin2020medqa",
    2020,
    "Jin, Di and Pan, Eileen and Oufattole, Nassim and others",
    "What disease does this patient have? A large-scale open domain question answering dataset from medical exams",
    arxiv("2009.13081"),
  ),
  "JAMIA 26(11), 1163-1171": work(
    "stubbs2019n2c2",
    2019,
    "Stubbs, Amber and Filannino, Michele and Soysal, Ergin and others",
    "Cohort selection for clinical trials: n2c2 2018 shared task track 1",
    { journal: JAMIA, volume: 26, pages: "1163-1171" },
  ),
  "s41746-023-00939-z": work(
    "omiye2023race",
    2023,
    "Omiye, J. A. and Lester, J. C. and Spichak, S. and Rotemberg, V. and Daneshjou, R.",
    "Large language models propagate race-based medicine",
    { journal: "npj Digital Medicine", volume: 6, pages: "195", doi: "10.1038/s41746-023-00939-z" },
  ),
  "glee4810/EHRSQL": work(
    "lee2022ehrsql",
    2022,
    "Lee, Gyubok and Hwang, Hyeonji and Bae, Seongsu and others",
    "EHRSQL: a practical text-to-SQL benchmark for electronic health records",
    { journal: "Advances in Neural Information Processing Systems", volume: 35, pages: "15589-15601" },
  ),
  "PubMedQA: A Dataset for Biomedical": work(
    "jin2019pubmedqa",
    2019,
    "Jin, Qiao and Dhingra, Bhuwan and Liu, Zhengping and Cohen, William and Lu, Xinghua",
    "PubMedQA: a dataset for biomedical research question answering",
    { booktitle: "Proceedings of EMNLP-IJCNLP" },
  ),
  "2502.14302": work(
    "pandit2025medhallu",
    2025,
    "Pandit, Shrey and Xu, Jiawei and Hong, Junyuan and others",
    "MedHallu: a comprehensive benchmark for detecting medical hallucinations in large language models",
    arxiv("2502.14302"),
  ),
  "2406.01574": work(
    "wang2024mmlupro",
    2024,
    "Wang, Yubo and Ma, Xueguang and Zhang, Ge and others",
    "MMLU-Pro: a more robust and challenging multi-task language understanding benchmark",
    arxiv("2406.01574"),
  ),
  "jamia/ocae001": work(
    "pillai2024adhd",
    2024,
    "Pillai, M. and Posada, J. and Gardner, R. M. and others",
    "Measuring quality-of-care in treatment of young children with attention-deficit/hyperactivity disorder using pre-trained language models",
    { journal: JAMIA, doi: "10.1093/jamia/ocae001" },
  ),
  "peds.2024-067223": work(
    "bannett2024adhd",
    2024,
    "Bannett and others",
    "Applying large language models to assess quality of care: monitoring ADHD medication side effects",
    { journal: "Pediatrics", doi: "10.1542/peds.2024-067223" },
  ),
  "jamapediatrics/fullarticle/2814109": work(
    "rabbani2024confidential",
    2024,
    "Rabbani and others",
    "Evaluation of a large language model to identify confidential content in adolescent encounter notes",
    { journal: "JAMA Pediatrics", url: "https://pubmed.ncbi.nlm.nih.gov/38252434/" },
  ),
  "jamapediatrics.2024.4438": work(
    "tse2025proxy",
    2025,
    "Tse and Zahedivash and Anoshiravani and others",
    "Large language model responses to adolescent patient and proxy messages",
    { journal: "JAMA Pediatrics", pages: "93-94", doi: "10.1001/jamapediatrics.2024.4438" },
  ),
  "jamia/ocae312": work(
    "aali2024bhc",
    2024,
    "Aali, Asad and Van Veen, Dave and Arefeen, Y. I. and others",
    "A dataset and benchmark for hospital course summarization with adapted large language models",
    { journal: JAMIA, doi: "10.1093/jamia/ocae312" },
  ),
  "physionet.org/content/discharge-me": work(
    "xu2024dischargeme",
    2024,
    "Xu, Justin",
    "Discharge Me: BioNLP ACL'24 shared task on streamlining discharge documentation",
    { note: "PhysioNet", url: "https://physionet.org/content/discharge-me/1.3/" },
  ),
  "2211.08584": work(
    "chen2023rrs",
    2023,
    "Chen, Zhihong and Varma, Maya and Wan, Xiang and Langlotz, Curtis and Delbrouck, Jean-Benoit",
    "Toward expanding the scope of radiology report summarization to multiple anatomies and modalities",
    {
      booktitle: "Proceedings of the 61st Annual Meeting of the Association for Computational Linguistics",
      doi: "10.18653/v1/2023.acl-short.41",
    },
  ),
  "s41597-023-02487-3": work(
    "yim2023acibench",
    2023,
    "Yim, Wen-wai and Fu, Yujuan and Ben Abacha, Asma and others",
    "ACI-Bench: a novel ambient clinical intelligence dataset for benchmarking automatic visit note generation",
    { journal: "Scientific Data", doi: "10.1038/s41597-023-02487-3" },
  ),
  "W19-5039": work(
    "benabacha2019mediqa",
    2019,
    "Ben Abacha, Asma and Shivade, Chaitanya and Demner-Fushman, Dina",
    "Overview of the MEDIQA 2019 shared task on textual inference, question entailment and question answering",
    { booktitle: "ACL-BioNLP 2019", url: "https://aclanthology.org/W19-5039" },
  ),
  "2004.03329": work(
    "chen2020meddialog",
    2020,
    "Chen, Shu and Ju, Zeqian and Dong, Xiangyu and others",
    "MedDialog: a large-scale medical dialogue dataset",
    arxiv("2004.03329"),
  ),
  "iospress.nl/publication/51941": work(
    "benabacha2019medication",
    2019,
    "Ben Abacha, Asma and Mrabet, Yassine and Sharp, Mark and others",
    "Bridging the gap between consumers' medication questions and trusted answers",
    { booktitle: "MEDINFO 2019" },
  ),
  "s41591-024-03328-5": work(
    "johri2025craftmd",
    2025,
    "Johri, S. and Jeong, J. and Tran, B. A. and others",
    "An evaluation framework for clinical use of large language models in patient interaction tasks",
    { journal: "Nature Medicine", volume: 31, pages: "77-86", doi: "10.1038/s41591-024-03328-5" },
  ),
  "2405.07960": work(
    "schmidgall2024agentclinic",
    2024,
    "Schmidgall, Samuel and Ziaei, Rojin and Harris, Carl and others",
    "AgentClinic: a multimodal agent benchmark to evaluate AI in simulated clinical environments",
    arxiv("2405.07960"),
  ),
};
